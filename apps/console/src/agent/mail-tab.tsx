import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { FieldGrid, TextField } from '../forms/fields';
import { FormContext, useField, useForm } from '../forms/form';
import { NumberField } from '../forms/number-fields';
import { useCan } from '../session/session';
import { Panel } from '../ui/panel';
import type { Agent } from './draft';

export function MailTab({ agent }: { agent: Agent }): ReactNode {
  const form = useForm();
  const mail = useField<object | null>('mail');
  const readOnly = !useCan('settings:write') || form.readOnly;
  const remove = (
    <Button variant="default" size="xs" onClick={() => mail.set(null)}>
      Remove the account
    </Button>
  );
  return (
    <Panel
      title="Mail"
      about="The agent's own account. Only an admin changes it."
      action={!readOnly && mail.value && remove}
    >
      <FormContext value={{ ...form, readOnly }}>
        <FieldGrid>
          <TextField path="mail.address" label="Address" blank="absent" />
          <TextField path="mail.username" label="Username" blank="absent" />
          <TextField path="mail.imapHost" label="IMAP host" blank="absent" />
          <NumberField path="mail.imapPort" label="IMAP port" blank="absent" />
          <TextField path="mail.smtpHost" label="SMTP host" blank="absent" />
          <NumberField path="mail.smtpPort" label="SMTP port" blank="absent" />
        </FieldGrid>
        <TextField
          path="mail.password"
          type="password"
          label="New password"
          blank="absent"
          description={
            agent.mail?.hasPassword
              ? 'A password is in the vault. Changing the username or a host erases it.'
              : 'No password is stored.'
          }
        />
      </FormContext>
    </Panel>
  );
}
