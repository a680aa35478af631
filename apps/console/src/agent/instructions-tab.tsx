import { Box, Button, Group, Paper, Stack, Text } from '@mantine/core';
import type { Schemas } from '@muster/client';
import { IconArrowDown, IconArrowUp, IconPlus, IconTrash } from '@tabler/icons-react';
import { useRef, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { TextareaField, TextField } from '../forms/fields';
import { useField } from '../forms/form';
import { FileList } from '../import/file-list';
import { IconButton } from '../ui/icon-button';
import { Panel } from '../ui/panel';
import type { Agent } from './draft';

export function InstructionsTab({ agent }: { agent: Agent }): ReactNode {
  return (
    <>
      <Panel title="Voice">
        <TextareaField path="persona" label="Persona" blank="null" />
        <TextareaField
          path="systemPrompt"
          label="System prompt"
          blank="null"
          rows={2}
          description="Leave it empty for Muster's own."
        />
        <TextareaField
          path="onboarding"
          label="Onboarding"
          rows={2}
          description="In the prompt until the agent's first completed run."
        />
      </Panel>
      <Sections />
      {agent.companionFiles.length > 0 && (
        <Panel title="Companion files" about="They came with the agent's file, and change only by an import.">
          <FileList files={agent.companionFiles} />
        </Panel>
      )}
    </>
  );
}

function Sections(): ReactNode {
  const { value: sections, set, readOnly } = useField<Schemas['Section'][]>('sections');
  const list = useRef<HTMLDivElement>(null);

  /** Renders synchronously, so that the focus can move to the section at `at`. */
  function change(next: Schemas['Section'][], at: number, selector: string): void {
    flushSync(() => set(next));
    list.current?.children[at]?.querySelector<HTMLElement>(selector)?.focus();
  }

  function move(from: number, step: 1 | -1): void {
    const [section, to] = [sections[from], from + step];
    if (section && to in sections)
      change(sections.toSpliced(from, 1).toSpliced(to, 0, section), to, `[data-step="${step}"]`);
  }

  const add = (
    <Button
      variant="default"
      size="xs"
      leftSection={<IconPlus size={14} />}
      onClick={() => change([...sections, { name: '', content: '' }], sections.length, 'input')}
    >
      Add section
    </Button>
  );
  return (
    <Panel title="Sections" about="They follow the persona in the prompt, in this order." action={!readOnly && add}>
      {sections.length === 0 && <Text c="dimmed">This agent has no sections.</Text>}
      <Stack ref={list} gap="sm">
        {sections.map(({ name }, at) => (
          <Paper key={at} role="group" aria-label={`Section ${at + 1}`} p="sm" bg="var(--canvas)">
            <Group gap={4} align="start" wrap="nowrap" mb="xs">
              <Box flex={1} mr="xs">
                <TextField path={`sections.${at}.name`} label="Heading" />
              </Box>
              {!readOnly && (
                <Group gap={2} mt={28} wrap="nowrap">
                  <IconButton
                    icon={IconArrowUp}
                    label={`Move ${name} up`}
                    data-step={-1}
                    aria-disabled={at === 0}
                    onClick={() => move(at, -1)}
                  />
                  <IconButton
                    icon={IconArrowDown}
                    label={`Move ${name} down`}
                    data-step={1}
                    aria-disabled={at === sections.length - 1}
                    onClick={() => move(at, 1)}
                  />
                  <IconButton
                    icon={IconTrash}
                    label={`Remove ${name}`}
                    onClick={() => change(sections.toSpliced(at, 1), Math.max(at - 1, 0), 'input')}
                  />
                </Group>
              )}
            </Group>
            <TextareaField path={`sections.${at}.content`} label="Text" />
          </Paper>
        ))}
      </Stack>
    </Panel>
  );
}
