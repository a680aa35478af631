import type { ModuleManifest } from '@muster/cqrs';
import { agentStream } from './agent';
import { AgentFinder } from './agent-finder.service';
import { AgentViews } from './agent-view.service';
import { AgentWriter } from './agent-writer.service';
import { definitionFeature } from './definition/definition.feature';
import { labelsFeature } from './labels/labels.feature';
import { lifecycleFeature } from './lifecycle/lifecycle.feature';
import { MailPasswordService } from './mail/mail-password.service';
import { mailReadStream } from './mail/mail.events';
import { mailFeature } from './mail/mail.feature';
import { mergeFeature } from './merge/merge.feature';
import { orgStream } from './org/org';
import { OrgService } from './org/org.service';
import { OrphanReactor } from './orphans/orphan.reactor';
import { orphansFeature } from './orphans/orphans.feature';
import { profileFeature } from './profile/profile.feature';
import { registryFeature } from './registry/registry.feature';
import { RegistryProjection } from './registry/registry.projection';
import { runtimePolicyFeature } from './runtime-policy/runtime-policy.feature';
import { selfEditsFeature } from './self-edits/self-edits.feature';
import { agentSkillsFeature } from './skills/skills.feature';
import { tokenStream } from './tokens/token.decisions';
import { tokensFeature } from './tokens/tokens.feature';
import { versionsFeature } from './versions/versions.feature';

export const agentsModule: ModuleManifest = {
  features: [
    definitionFeature,
    labelsFeature,
    lifecycleFeature,
    mailFeature,
    mergeFeature,
    orphansFeature,
    profileFeature,
    registryFeature,
    runtimePolicyFeature,
    selfEditsFeature,
    agentSkillsFeature,
    tokensFeature,
    versionsFeature,
  ],
  providers: [AgentFinder, AgentViews, AgentWriter],
  streams: [agentStream, orgStream, tokenStream, mailReadStream],
  projections: [RegistryProjection],
  reactors: [OrgService, MailPasswordService, OrphanReactor],
};
