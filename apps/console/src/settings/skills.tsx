import type { Schemas } from '@muster/client';
import { IconBook } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useAll } from '../api/reads';
import { LongTextField, SwitchField, TextField } from '../forms/fields';
import { useSession } from '../session/session';
import { Time } from '../ui/time';
import { TwoLines } from '../ui/two-lines';
import { Collection } from './collection';

export function Skills(): ReactNode {
  const { api } = useSession();
  return (
    <Collection<Schemas['Skill'], Schemas['NewSkill']>
      title="Skills"
      about="The library that agents take their skills from."
      noun="skill"
      icon={IconBook}
      needs="agents:write"
      from={useAll('listSkills', {})}
      idOf={({ id }) => id}
      nameOf={({ id }) => id}
      columns={[
        { header: 'Skill', cell: ({ name, description }) => <TwoLines below={description}>{name}</TwoLines> },
        { header: 'Slug', cell: ({ id }) => id },
        { header: 'Given to', cell: ({ shared }) => (shared ? 'Every agent' : 'Those that list it') },
        { header: 'Changed', cell: ({ updatedAt }) => <Time at={updatedAt} />, align: 'end' },
      ]}
      valuesOf={(skill) => skill ?? { name: '', description: '', body: '', shared: false }}
      fields={(skill) => (
        <>
          <SkillDocumentFields />
          {!skill && (
            <TextField
              path="slug"
              label="Slug"
              blank="absent"
              description="Made from the name, if you leave it empty."
            />
          )}
          <SwitchField path="shared" label="Give it to every agent" />
        </>
      )}
      save={(body, skill) => (skill ? api.putSkill({ slug: skill.id, body }) : api.createSkill({ body }))}
      remove={({ id }) => api.deleteSkill({ slug: id })}
      removal="Agents that list it keep its slug, and their prompts show only that."
    />
  );
}

export function SkillDocumentFields({ under = '' }: { under?: string }): ReactNode {
  return (
    <>
      <TextField path={`${under}name`} label="Name" withAsterisk data-autofocus />
      <LongTextField
        path={`${under}description`}
        label="Description"
        rows={2}
        description="This goes into the prompt."
      />
      <LongTextField path={`${under}body`} label="Body" rows={6} />
    </>
  );
}
