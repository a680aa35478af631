/**
 * An agent with one of each thing that needs a person: an approval, a release request and a self-edit, which `admin`
 * asks for. It is in a pool, has a canary, and has a looping run with a hold.
 */
export async function controlledAgent(admin, ws) {
  const policy = await admin.createBudgetPolicy({
    body: { name: 'Platform', monthlyBudgetCents: 1000, scope: 'pooled' },
  });
  const { id } = await admin.createAgent({
    body: {
      name: 'shipper',
      title: 'Shipper',
      persona: 'Careful.',
      budgetPolicyId: policy.id,
      dailyBudgetCents: 800,
      selfEdit: { enabled: true },
    },
  });
  for (const persona of ['Quick.', 'Bold.']) await admin.patchAgent({ id, body: { persona } });
  await admin.putLabel({ id, label: 'production', body: { version: 1 } });
  await admin.putLabel({ id, label: 'production', body: { version: 2, canary: { version: 3, percent: 10 } } });
  await admin.patchWorkspace({ ws, body: { protectedLabels: ['production'] } });
  await admin.putLabel({ id, label: 'production', body: { version: 3 } });

  await admin.dispatchRun({ id, body: { runId: 'r1', context: 'Ship ticket 7.' } });
  await admin.reportRun({ id, runId: 'r1', body: { status: 'running', liveness: 'looping', costCents: 250 } });
  await admin.createHold({ id, runId: 'r1', body: { cents: 40, ttlSeconds: 3600 } });
  await admin.checkGuardrails({
    id,
    body: { actions: ['gitPush'], runId: 'r1', requestApproval: { summary: 'Push the fix.' } },
  });
  await admin.proposeSelfEdit({ id, body: { reason: 'To be clearer.', sections: { Style: 'Short.' } } });
  return { id, policy };
}
