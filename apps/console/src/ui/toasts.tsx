import { CloseButton, Group, Paper } from '@mantine/core';
import { createContext, use, useEffect, useState, useCallback, type ReactNode } from 'react';
import { Notice } from './notice';
import classes from './ui.module.css';

type Say = (tone: 'good' | 'bad', message: string) => void;

const GOOD_NEWS_MS = 4_000;

const ToastContext = createContext<Say>(() => undefined);

export function useToast(): Say {
  return use(ToastContext);
}

/** Shows the outcome of the latest action. Bad news stays until it is dismissed. */
export function Toasts({ children }: { children: ReactNode }): ReactNode {
  const [toast, setToast] = useState<{ tone: 'good' | 'bad'; message: string }>();
  const say = useCallback<Say>((tone, message) => setToast({ tone, message }), []);
  useEffect(() => {
    if (toast?.tone !== 'good') return undefined;
    const timer = setTimeout(() => setToast(undefined), GOOD_NEWS_MS);
    return () => clearTimeout(timer);
  }, [toast]);

  return (
    <ToastContext value={say}>
      {children}
      <div className={classes.toasts} aria-live="polite">
        {toast && (
          <Paper shadow="md" withBorder={false}>
            <Notice tone={toast.tone}>
              <Group wrap="nowrap" align="start">
                {toast.message}
                <CloseButton size="sm" aria-label="Dismiss" onClick={() => setToast(undefined)} />
              </Group>
            </Notice>
          </Paper>
        )}
      </div>
    </ToastContext>
  );
}
