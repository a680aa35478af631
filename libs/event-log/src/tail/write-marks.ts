import { categoryOf } from '@muster/kernel';
import type { Position } from '../port';
import { isErasable, type LogTail } from './log-tail';

/** How far this process's answers to writes have gone, so that its reads can wait for as much. */
export class WriteMarks {
  private readonly byCategory = new Map<string, Position>();

  /** An earlier process may have acknowledged anything up to here. */
  private floor: Position;

  constructor(tail: LogTail) {
    this.floor = tail.head.position;
    tail.on('rewound', () => {
      this.floor = tail.head.position;
      this.byCategory.clear();
    });
  }

  note(stream: string, position: Position): void {
    const category = categoryOf(stream);
    if (!isErasable(stream) && position > this.of([category])) this.byCategory.set(category, position);
  }

  of(categories: Iterable<string>): Position {
    return latest(this.floor, ...[...categories].map((category) => this.byCategory.get(category)));
  }

  get newest(): Position {
    return this.of(this.byCategory.keys());
  }
}

export function latest(first: Position, ...others: (Position | undefined)[]): Position {
  return others.reduce<Position>((a, b) => (b !== undefined && b > a ? b : a), first);
}
