import { useSyncExternalStore } from 'react';

const AIMING_MS = 2_000;

const changes = new EventTarget();
let aiming = false;
let timer: ReturnType<typeof setTimeout> | undefined;

function setAiming(value: boolean): void {
  if (value === aiming) return;
  aiming = value;
  changes.dispatchEvent(new Event('change'));
}

/** Whether the pointer is moving over a live list, or a mouse rests on one of its buttons or links. */
export function isAiming(): boolean {
  return aiming;
}

function onChange(listener: () => void): () => void {
  changes.addEventListener('change', listener);
  return () => changes.removeEventListener('change', listener);
}

export function useIsAiming(): boolean {
  return useSyncExternalStore(onChange, isAiming);
}

function track({ target, pointerType }: PointerEvent): void {
  clearTimeout(timer);
  setAiming(target instanceof Element && target.closest('[data-live-list]') !== null);
  const control = aiming && pointerType === 'mouse' ? (target as Element).closest('a, button') : null;
  const check = (): void => {
    if (control?.matches(':hover') && document.hasFocus()) timer = setTimeout(check, AIMING_MS);
    else setAiming(false);
  };
  if (aiming) timer = setTimeout(check, AIMING_MS);
}

/** The second click of a double click would repeat the action, or hit whatever has taken the control's place. */
function ignoreRepeat(event: MouseEvent): void {
  const isControl = (event.target as Element).closest('a, button:not([aria-expanded], [aria-pressed], [data-step])');
  if (event.detail < 2 || !isControl) return;
  event.preventDefault();
  event.stopPropagation();
}

export function watchPointer(): void {
  addEventListener('pointermove', track, { passive: true });
  addEventListener('click', ignoreRepeat, { capture: true });
}
