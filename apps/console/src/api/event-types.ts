import type { Schemas } from '@muster/client';

/** A record, so that the compiler notices a type that is missing. */
const ON_THE_FEED: Record<keyof Schemas['PublicEventData'], true> = {
  AgentCreated: true,
  ProfileEdited: true,
  AgentReverted: true,
  AgentPaused: true,
  AgentResumed: true,
  AgentArchived: true,
  AgentUnarchived: true,
  AgentDeleted: true,
  AgentHidden: true,
  AgentRevealed: true,
  LabelSet: true,
  LabelRemoved: true,
  MailPasswordSet: true,
  MailPasswordCleared: true,
  SkillSaved: true,
  SkillDeleted: true,
  SelfEditProposed: true,
  SelfEditApproved: true,
  SelfEditRejected: true,
  RunLogged: true,
  BudgetWarningRaised: true,
  BudgetHardStopped: true,
  BudgetStopLifted: true,
};

export const FEED_TYPES = Object.keys(ON_THE_FEED);

/** The feed makes the other two up for each reader, so the audit log does not know them. */
export const EVENT_TYPES = FEED_TYPES.filter((type) => type !== 'AgentHidden' && type !== 'AgentRevealed');
