import { IconLock } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Outlet } from 'react-router';
import { Empty } from '../ui/empty';
import { useCan, useSession, type Permission } from './session';

/** Stands in for the routes below it when the user's roles do not open them. */
export function Needs({ permission }: { permission: Permission }): ReactNode {
  const { workspace } = useSession();
  if (useCan(permission)) return <Outlet />;
  return (
    <Empty icon={IconLock} title="Your roles do not open this page">
      In {workspace.name} you are: {workspace.roles.join(', ')}. An admin can give you another role.
    </Empty>
  );
}
