import type { Schemas } from '@muster/client';
import { IconBook } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useFullList } from '../api/queries';
import { SwitchField, TextareaField, TextField } from '../forms/fields';
import { FileList } from '../import/file-list';
import { useSession } from '../session/session';
import { TwoLines } from '../ui/text';
import { None, Time } from '../ui/time';
import { SettingsList } from './settings-list';

export function Skills(): ReactNode {
  const { api } = useSession();
  return (
    <SettingsList<Schemas['Skill'], Schemas['NewSkill']>
      title="Skills"
      about="The library that agents take their skills from."
      noun="skill"
      icon={IconBook}
      permission="agents:write"
      from={useFullList('listSkills', {})}
      idOf={({ id }) => id}
      nameOf={({ id }) => id}
      columns={[
        { header: 'Skill', cell: ({ name, description }) => <TwoLines below={description}>{name}</TwoLines> },
        { header: 'Slug', cell: ({ id }) => id },
        { header: 'Given to', cell: ({ shared }) => (shared ? 'Every agent' : 'Those that list it') },
        { header: 'Other files', cell: ({ files }) => files.length || <None />, align: 'end' },
        { header: 'Changed', cell: ({ updatedAt }) => <Time at={updatedAt} />, align: 'end' },
      ]}
      valuesOf={(skill) => skill ?? { name: '', description: '', body: '', shared: false }}
      save={(body, skill, options) =>
        skill ? api.putSkill({ slug: skill.id, body }, options) : api.createSkill({ body })
      }
      remove={({ id }) => api.deleteSkill({ slug: id })}
      usersOf={({ id }) => ({ skill: id })}
      removeWarning={({ shared }) =>
        `${shared ? 'Every agent has this skill, and loses it. ' : ''}Agents that list it keep its slug, and their prompts show only that.`
      }
    >
      {(skill) => (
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
          {skill && skill.files.length > 0 && <FileList files={skill.files} />}
        </>
      )}
    </SettingsList>
  );
}

export function SkillDocumentFields({ pathPrefix = '' }: { pathPrefix?: string }): ReactNode {
  return (
    <>
      <TextField path={`${pathPrefix}name`} label="Name" withAsterisk data-autofocus />
      <TextareaField
        path={`${pathPrefix}description`}
        label="Description"
        rows={2}
        description="This goes into the prompt."
      />
      <TextareaField path={`${pathPrefix}body`} label="Body" rows={6} />
    </>
  );
}
