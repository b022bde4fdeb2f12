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
