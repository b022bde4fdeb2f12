import { formatCount } from './format';

export interface Progress {
  doing: string;
  done: number;
  total: number;
  /** Such as the tokens spent. */
  detail?: string;
}

export interface Watching {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** `Asking 12/40 · 8,100 tokens`. */
export const progressText = ({ doing, done, total, detail }: Progress): string =>
  `${doing} ${formatCount(done)}/${formatCount(total)}${detail ? ` · ${detail}` : ''}`;

/** One line of progress for several things that go on at once. */
export class Status {
  private readonly parts = new Map<object, string>();

  constructor(private readonly show?: (status: string) => void) {}

  set(task: object, text: string): void {
    if (this.parts.get(task) === text) return;
    this.parts.set(task, text);
    this.show?.([...this.parts.values()].join(' · '));
  }

  clear(task: object): void {
    if (this.parts.delete(task) && this.parts.size > 0)
      this.show?.([...this.parts.values()].join(' · '));
  }
}
