import { Button, Group, Paper, Stack, Text } from '@mantine/core';
import type { Schemas } from '@muster/client';
import type { ReactNode } from 'react';
import { useFullList } from '../api/queries';
import { TagsField } from '../forms/fields';
import { useField } from '../forms/form';
import { useAsOf } from '../past/as-of';
import { SkillDocumentFields } from '../settings/skills';
import { Panel } from '../ui/panel';
import { TwoLines } from '../ui/text';

export function SkillsTab(): ReactNode {
  const [asOf] = useAsOf();
  const library = useFullList('listSkills', { asOf }).data ?? [];
  const { value: slugs, readOnly } = useField<string[]>('skills');
  const { value: own, set: setOwn } = useField<Schemas['OwnSkill'][]>('ownSkills');
  const shared = library.filter((skill) => skill.shared && !slugs.includes(skill.id));
  return (
    <>
      <Panel title="Skills" about="A document of the agent's own wins over the library's.">
        <TagsField
          path="skills"
          label="Its skills"
          placeholder={readOnly ? undefined : 'Choose or type a slug'}
          suggestions={library.map(({ id }) => id)}
        />
        {slugs.map((slug) => {
          const at = own.findIndex((skill) => skill.slug === slug);
          const listed = library.find(({ id }) => id === slug);
          const { name = slug, description = '', body = '' } = listed ?? {};
          return (
            <Paper key={slug} role="group" aria-label={slug} p="sm">
              <Stack gap="sm">
                <Group justify="space-between" wrap="nowrap" align="start">
                  <div style={{ minWidth: 0 }}>
                    <TwoLines
                      below={
                        at >= 0
                          ? 'Its own document'
                          : listed
                            ? description
                            : 'No document, so the prompt has only its name'
                      }
                    >
                      {slug}
                    </TwoLines>
                  </div>
                  {!readOnly && (
                    <Button
                      variant="default"
                      size="xs"
                      flex="none"
                      onClick={() =>
                        setOwn(at >= 0 ? own.toSpliced(at, 1) : [...own, { slug, name, description, body }])
                      }
                    >
                      {at >= 0 ? 'Drop its own' : 'Write its own'}
                    </Button>
                  )}
                </Group>
                {at >= 0 && <SkillDocumentFields pathPrefix={`ownSkills.${at}.`} />}
              </Stack>
            </Paper>
          );
        })}
      </Panel>
      {shared.length > 0 && (
        <Panel title="Shared with every agent">
          <Text>{shared.map(({ id }) => id).join(', ')}</Text>
        </Panel>
      )}
    </>
  );
}
