#!/usr/bin/env node
import 'reflect-metadata';
import { Command } from 'commander';
import { exitAfter } from '../../api/src/exit';
import { auditCommand } from './audit-command';
import { logCommand } from './log-command';

const muster = new Command('muster').description("The system of record for a company's AI agents.");

muster
  .command('serve')
  .description('Run the server. Its settings come from the environment.')
  .action(async () => (await import('../../api/src/serve.js')).serve());

muster.addCommand(auditCommand());
muster.addCommand(logCommand());

exitAfter(muster.parseAsync());
