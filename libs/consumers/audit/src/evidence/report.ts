import { createHash } from 'node:crypto';
import { toCents, toMicroCents, type Run } from '@muster/activity';
import type { Envelope } from '@muster/domain';
import type { EventCatalogue } from '@muster/event-store';
import { Eta } from 'eta';
import { auditEntryOf } from '../entries/entry';
import type { SealSummary } from '../seals/seal.events';
import type { InclusionProof } from '../verification/proof';
import type { PackScope } from './pack';

interface Row {
  id: string;
  time: string;
  who: string;
  what: string;
  details: string;
  /** Who redacted a part of it, and why. */
  redacted: string;
}

interface RunRow extends Row {
  runId: string;
  version: string;
  prompt: string | undefined;
  cents: number;
}

const STYLE = `body{font:15px/1.5 system-ui,sans-serif;max-width:70rem;margin:2rem auto;padding:0 1rem;color:#1a1a1a}
table{border-collapse:collapse;width:100%}th,td{text-align:left;vertical-align:top;padding:.4rem .6rem;border-top:1px solid #ccc}
pre{white-space:pre-wrap;overflow-wrap:anywhere}.number{text-align:right;font-variant-numeric:tabular-nums}`;

// Every `<%=` is escaped.
const TEMPLATE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'sha256-<%~ it.styleHash %>'">
<title>Evidence for <%= it.scope.agent %></title>
<style><%~ it.style %></style>
<main>
<h1>Evidence for <%= it.scope.agent %></h1>
<p>Workspace <%= it.seal.workspaceId %>, from <%= it.scope.from ?? 'the start' %> to <%= it.scope.to ?? it.seal.time %>. Times are in UTC.</p>
<p>Each row is an event among the <%= it.seal.events %> that were sealed at <%= it.seal.time %> with the key <%= it.seal.keyId %>.
To check that, and this page, run <code>muster audit verify &lt;this folder&gt; --key &lt;a key that you got separately&gt;</code>.
The proofs show that these events were recorded. Only a whole export shows that there were no others.</p>
<% for (const [heading, rows] of it.tables) { %>
<h2><%= heading %></h2>
<% if (rows.length === 0) { %><p>None.</p><% } else { %>
<table><tr><th>Time</th><th>Who</th><th>What</th><th>Proof</th></tr>
<% for (const row of rows) { %>
<tr><td><%= row.time %></td><td><%= row.who %></td>
<td><details><summary><%= row.what %><%= row.redacted %></summary><pre><%= row.details %></pre></details></td>
<td><a href="proofs/<%= row.id %>.json">proof</a></td></tr>
<% } %></table><% } } %>
<h2>Runs</h2>
<% if (it.runs.length === 0) { %><p>None.</p><% } else { %>
<p>Each run is shown as it was last reported in this period, with its whole cost up to then.</p>
<table><tr><th>Last report</th><th>Run</th><th>Status</th><th>Version</th><th>Prompt</th><th class="number">Cents</th><th>Proof</th></tr>
<% for (const run of it.runs) { %>
<tr><td><%= run.time %></td><td><%= run.runId %></td><td><%= run.what %></td><td><%= run.version %></td>
<td><% if (run.prompt) { %><a href="prompts/<%= run.prompt %>.txt"><%= run.prompt.slice(0, 12) %></a><% } else { %>not known<% } %></td>
<td class="number"><%= run.cents %></td><td><a href="proofs/<%= run.id %>.json">proof</a></td></tr>
<% } %>
<tr><th colspan="5">Total</th><th class="number"><%= it.total %></th><td></td></tr></table><% } %>
</main>
</html>
`;

/** Follows from its arguments alone, so that `verify` can write it again and compare. */
export function reportOf(
  catalogue: EventCatalogue,
  scope: PackScope,
  seal: SealSummary,
  proofs: InclusionProof[],
  prompts: ReadonlySet<string>,
): string {
  const rows = proofs
    .filter(({ event }) => event.type !== 'RunLogged')
    .map((proof) => ({ ...rowOf(catalogue, proof), type: proof.event.type }));
  const runs = proofs
    .filter(({ event }) => event.type === 'RunLogged')
    .map((proof) => runRowOf(catalogue, proof, prompts));
  const headingOf = (type: string): string => TABLES.find(([, types]) => types.test(type))?.[0] ?? '';
  return new Eta({ autoTrim: false }).renderString(TEMPLATE, {
    scope,
    seal,
    runs,
    total: toCents(runs.reduce((sum, run) => sum + toMicroCents(run.cents), 0n)),
    tables: TABLES.map(([heading]) => [heading, rows.filter(({ type }) => headingOf(type) === heading)]),
    style: STYLE,
    styleHash: createHash('sha256').update(STYLE).digest('base64'),
  });
}

const TABLES: [heading: string, types: RegExp][] = [
  ['Changes', /^(AgentCreated|ProfileEdited|AgentReverted|AgentFileImported)$/],
  ['Proposals and approvals', /^(SelfEdit|Approval)/],
  ['Releases', /^(Label|Release|Canary)/],
  ['Other events', /./],
];

function rowOf(catalogue: EventCatalogue, { event, redactions }: InclusionProof): Row {
  const { time, actor } = event.metadata as unknown as Envelope;
  const decoded = catalogue.decode({ ...event, position: '', bytes: 0 });
  const entry = decoded && auditEntryOf(catalogue, decoded);
  return {
    id: event.id,
    time,
    who: `${actor.name} (${actor.kind} ${actor.id})`,
    what: entry?.summary ?? event.type,
    details: JSON.stringify(entry?.data ?? event.data, null, 2),
    redacted: redactions.map(({ by, reason }) => ` (redacted in part by ${by}: ${reason})`).join(''),
  };
}

function runRowOf(catalogue: EventCatalogue, proof: InclusionProof, prompts: ReadonlySet<string>): RunRow {
  const { id, status, cancelled, version, label, prefixHash, costCents } = runIn(proof.event);
  return {
    ...rowOf(catalogue, proof),
    runId: id,
    what: cancelled ? 'cancelled' : status,
    version: `${version ?? 'not known'}${label ? ` (${label})` : ''}`,
    prompt: prefixHash !== null && prompts.has(prefixHash) ? prefixHash : undefined,
    cents: costCents,
  };
}

export function runIn({ data }: { data: Record<string, unknown> }): Run {
  return data.run as Run;
}
