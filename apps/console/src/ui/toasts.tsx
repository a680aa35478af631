import { CloseButton, Group, Paper } from '@mantine/core';
import { createContext, use, useCallback, useEffect, useState, type ReactNode } from 'react';
import { Notice } from './notice';
import classes from './ui.module.css';

interface Toast {
  tone: 'good' | 'bad';
  message: string;
}

type ShowToast = (tone: Toast['tone'], message: string) => void;

const SUCCESS_TIMEOUT_MS = 4_000;
const MAX_TOASTS = 3;

const ToastContext = createContext<ShowToast>(() => undefined);

export function useToast(): ShowToast {
  return use(ToastContext);
}

const isError = ({ tone }: Toast): boolean => tone === 'bad';

/** A success gives way to the next toast. An error stays until it is dismissed, so that no success can hide it. */
export function Toasts({ children }: { children: ReactNode }): ReactNode {
  const [toasts, setToasts] = useState<Toast[]>([]);
  const show = useCallback<ShowToast>((tone, message) => {
    setToasts((shown) =>
      [...shown.filter((each) => isError(each) && each.message !== message), { tone, message }].slice(-MAX_TOASTS),
    );
  }, []);
  useEffect(() => {
    if (toasts.every(isError)) return undefined;
    const timer = setTimeout(() => setToasts(toasts.filter(isError)), SUCCESS_TIMEOUT_MS);
    return () => clearTimeout(timer);
  }, [toasts]);

  return (
    <ToastContext value={show}>
      {children}
      <div className={classes.toasts} aria-live="polite">
        {toasts.map((toast) => (
          <Paper key={toast.message} shadow="md" withBorder={false}>
            <Notice tone={toast.tone}>
              <Group wrap="nowrap" align="start" justify="space-between">
                {toast.message}
                {isError(toast) && (
                  <CloseButton
                    size="sm"
                    aria-label="Dismiss"
                    onClick={() => setToasts(toasts.filter((other) => other !== toast))}
                  />
                )}
              </Group>
            </Notice>
          </Paper>
        ))}
      </div>
    </ToastContext>
  );
}
