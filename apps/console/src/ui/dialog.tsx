import { Button, Modal, type ButtonProps } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { useEffect, useState, type ReactNode } from 'react';

export interface DialogProps {
  title: string;
  size?: 'md' | 'lg' | 'xl';
  onClose: () => void;
  children?: ReactNode;
}

/** Without `onClose`, only a button of its own can close it. */
type Props = Omit<DialogProps, 'onClose'> & Partial<Pick<DialogProps, 'onClose'>>;

/** Has no `opened` prop: unmount it to close it, which also resets its state. */
export function Dialog({ title, size = 'md', onClose, children }: Props): ReactNode {
  const [opener] = useState(document.activeElement as HTMLElement | null);
  useEffect(() => () => opener?.focus(), [opener]);
  return (
    <Modal.Root opened onClose={() => onClose?.()} size={size} closeOnClickOutside={false} returnFocus={false}>
      <Modal.Overlay />
      <Modal.Content>
        <Modal.Header role="none">
          <Modal.Title fw={650}>{title}</Modal.Title>
          {onClose && <Modal.CloseButton aria-label="Close" />}
        </Modal.Header>
        <Modal.Body>{children}</Modal.Body>
      </Modal.Content>
    </Modal.Root>
  );
}

export interface DialogButtonProps extends Omit<ButtonProps, 'children'> {
  label: string;
  children: (close: () => void) => ReactNode;
}

export function DialogButton({ label, children, ...button }: DialogButtonProps): ReactNode {
  const [isOpen, { open, close }] = useDisclosure();
  return (
    <>
      <Button {...button} onClick={open}>
        {label}
      </Button>
      {isOpen && children(close)}
    </>
  );
}
