/** What recording works with. */
import type { Watching } from '../../core/progress';
import type { MessagesOf } from '../../languages/protocol';
import type { ProjectOptions, TargetSpec } from '../../languages/target';
import type { RunOptions } from '../../observe/pass-runner';

/** `file` is absolute. */
export type Candidate = Pick<TargetSpec, 'file' | 'call' | 'setup' | 'test' | 'function'> &
  Pick<MessagesOf<'extract'>['call'], 'lines'>;

export interface Findings {
  /** Those that can be made on their own, and those that need their test around them. */
  calls: Candidate[];
  reached: Candidate[];
  tests: (Candidate & { seconds: number; passed: boolean })[];
}

export interface GatherOptions extends Watching, ProjectOptions, Omit<RunOptions, 'onProgress'> {
  timeoutSeconds: number;
  /** No test is begun after this long. */
  seconds: number;
  jobs: number;
  seed: number;
}

export const functionOf = ({ file, function: name }: Candidate): string => `${file}::${name}`;
