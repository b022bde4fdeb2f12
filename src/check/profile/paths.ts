import path from 'node:path';
import type { Frame } from '../../core/actual';
import type { Run } from '../../core/run';

/** A run may have been made on another system. */
export const isWindowsPath = (file: string): boolean => /^([a-z]:[\\/]|\\\\)/i.test(file);

/** A frame's file, absolute if it is a file at all. */
export function fileOf({ target: { root } }: Run, { kind, file }: Frame): string {
  if (kind !== 'project') return file;
  return (isWindowsPath(root) ? path.win32 : path.posix).join(root, file);
}
