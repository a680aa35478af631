import { Option, type Command } from 'commander';
import {
  AGENT_HELP,
  allowCapRaiseOption,
  allowSecretsOption,
  asOfOption,
  examples,
  ifMatchOption,
  limitOption,
  messageOption,
  subcommand,
  version,
} from '../arguments';
import { withSession } from '../connection/session';
import { changeLifecycle, clone, create, edit, LIFECYCLE, remove, revert } from './change';
import { withFieldOptions } from './fields';
import { chart, diff, history, list, show } from './read';

export function addAgents(muster: Command): void {
  const agents = subcommand(muster, 'agents', 'List, show, create and change agents, and go through their versions.');
  agents.addHelpText(
    'after',
    examples(
      "agents create scout --title 'Research scout' --set monthlyBudgetCents:=500",
      "agents edit scout --set identity.tone=brief -m 'Less talk'",
      'agents diff scout',
      'agents revert scout 1',
      'agents clone scout ranger --from 2',
    ),
  );
  const agentCommand = (name: string, description: string): Command =>
    subcommand(agents, name, description).argument('<agent>', AGENT_HELP);

  subcommand(agents, 'list', 'List the agents, by name.')
    .option('-q, --search <text>', 'only those that match this text')
    .option('--role <role>')
    .option('--skill <slug>')
    .addOption(new Option('--status <status>').choices(['active', 'paused', 'archived']))
    .option('--reports-to <agent>', "only this manager's own reports")
    .option('--deleted', 'also the deleted ones')
    .addOption(asOfOption())
    .action(withSession(list));
  subcommand(agents, 'chart', 'Show who reports to whom.').addOption(asOfOption()).action(withSession(chart));
  agentCommand('show', 'Show an agent, or one of its versions.')
    .argument('[version]', 'the latest, when left out', version)
    .addOption(asOfOption())
    .action(withSession(show));
  withFieldOptions(subcommand(agents, 'create', 'Create an agent.').argument('<name>', 'its handle'))
    .addOption(allowSecretsOption())
    .addOption(messageOption())
    .action(withSession(create));
  withFieldOptions(agentCommand('edit', 'Change the fields that you give. With none, open the agent in $EDITOR.'))
    .addOption(allowSecretsOption())
    .addOption(messageOption())
    .addOption(ifMatchOption())
    .action(withSession(edit));
  agentCommand('history', "List an agent's versions, newest first.")
    .addOption(limitOption())
    .action(withSession(history));
  agentCommand('diff', 'Show what a version changed.')
    .argument('[version]', 'the latest, when left out', version)
    .option('--from <version>', 'compare with this one, and not the one before', version)
    .action(withSession(diff));
  agentCommand('revert', 'Make a new version that equals an earlier one.')
    .argument('<version>', 'the one to go back to', version)
    .addOption(allowCapRaiseOption())
    .addOption(allowSecretsOption())
    .addOption(messageOption())
    .addOption(ifMatchOption())
    .action(withSession(revert));
  withFieldOptions(
    agentCommand('clone', 'Start a new agent from this one.').argument('<name>', "the new agent's handle"),
  )
    .option('--from <version>', 'start from this version, and not the latest', version)
    .addOption(allowSecretsOption())
    .addOption(messageOption())
    .action(withSession(clone));
  for (const [name, { description, operation }] of Object.entries(LIFECYCLE))
    agentCommand(name, description).action(
      withSession((session, agent: string) => changeLifecycle(session, agent, operation)),
    );
  agentCommand('delete', 'Delete an agent for good. Its history stays.')
    .option('--reassign-to <agent>', 'the new manager of its reports, or "none"')
    .addOption(ifMatchOption())
    .action(withSession(remove));
}
