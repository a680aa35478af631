import 'reflect-metadata';
import { exitAfter } from './exit';
import { serve } from './serve';

exitAfter(serve());
