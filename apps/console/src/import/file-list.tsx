import { Group, Text } from '@mantine/core';
import type { Schemas } from '@muster/client';
import { IconDownload } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useDownload } from '../api/downloads';
import { useSession } from '../session/session';
import { count } from '../ui/format';
import { IconButton } from '../ui/icon-button';

/** The other files of a skill's or an agent's folder. */
export function FileList({ files }: { files: Schemas['StoredFile'][] }): ReactNode {
  const { api } = useSession();
  const download = useDownload();
  async function load(sha256: string): Promise<Blob> {
    const { content } = await api.getFile({ sha256 });
    return new Blob([Uint8Array.from(atob(content), (byte) => byte.charCodeAt(0))], {
      type: 'application/octet-stream',
    });
  }
  return (
    <div role="list" aria-label="Files">
      {files.map(({ path, sha256, bytes, executable }) => (
        <Group key={path} role="listitem" gap="xs" wrap="nowrap">
          <Text flex={1} miw={0}>
            {path}{' '}
            <Text span size="xs" c="dimmed">
              {count(bytes, 'byte')}
              {executable && ', executable'}
            </Text>
          </Text>
          <IconButton
            icon={IconDownload}
            label={`Download ${path}`}
            onClick={() => download.run({ name: path.replace(/.*\//, ''), load: () => load(sha256) })}
          />
        </Group>
      ))}
    </div>
  );
}
