import { Module } from '@nestjs/common';
import { Health } from './health';
import { OperationsController } from './operations.controller';

export { Health } from './health';

@Module({ controllers: [OperationsController], providers: [Health] })
export class OperationsModule {}
