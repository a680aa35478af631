import type { ReactNode } from 'react';
import classes from './ui.module.css';

export function Verbatim({ children }: { children: string }): ReactNode {
  return <pre className={classes.verbatim}>{children}</pre>;
}
