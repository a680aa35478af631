import { foldCase } from '@muster/domain';

const MAX_HANDLE = 64;

export class HandleNumbering {
  private readonly last = new Map<string, number>();

  constructor(private readonly isTaken: (handle: string) => boolean) {}

  next(handle: string): string {
    let count = this.last.get(foldCase(handle)) ?? 1;
    while (this.isTaken(numbered(handle, ++count)));
    this.last.set(foldCase(handle), count);
    return numbered(handle, count);
  }
}

export function withoutNumber(name: string): string {
  return name.replace(/-\d{1,6}$/, '');
}

export function isNumberedFrom(name: string, handle: string): boolean {
  const count = /-(\d{1,6})$/.exec(name)?.[1];
  const forms = count === undefined ? [handle] : [handle, numbered(handle, Number(count))];
  return forms.some((form) => foldCase(form) === foldCase(name));
}

function numbered(handle: string, count: number): string {
  const suffix = `-${count}`;
  return (
    Array.from(handle)
      .slice(0, MAX_HANDLE - suffix.length)
      .join('') + suffix
  );
}
