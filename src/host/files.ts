import {
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import type Iconv from 'iconv-lite';
import type * as Detector from 'jschardet';
import type WriteAtomic from 'write-file-atomic';
import { InputError, messageOf } from '../core/errors';
import { formatBytes } from '../core/format';

/** Reads a file that the user named. `what` says what it is for: "reply", "source file". */
export function readUserFile(file: string, what: string, maxBytes: number): Buffer {
  try {
    const stats = statSync(file);
    if (stats.isDirectory())
      throw new InputError('not-found', `${file} is a folder.`, `Name the ${what}.`);
    if (stats.size > maxBytes) {
      throw new InputError(
        'too-large',
        `${file} is ${formatBytes(stats.size)}, and the limit for a ${what} is ${formatBytes(maxBytes)}.`,
        'Use a smaller file.',
      );
    }
    return readFileSync(file);
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw (error as NodeJS.ErrnoException).code === 'ENOENT'
      ? new InputError('not-found', `The ${what} ${file} does not exist.`, 'Check the path.')
      : new InputError(
          'cannot-read',
          `Cannot read ${file}: ${messageOf(error)}.`,
          'Check its permissions.',
        );
  }
}

/** The folder, and then each above it. */
export const foldersFrom = (folder: string): string[] =>
  folder === path.dirname(folder) ? [folder] : [folder, ...foldersFrom(path.dirname(folder))];

export const withPlainLineEndings = (text: string): string =>
  text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');

/** As Node reads a source file: a byte that is not UTF-8 becomes U+FFFD, and spoils no other. */
export const decodeUtf8 = (bytes: Uint8Array): string =>
  withPlainLineEndings(new TextDecoder().decode(bytes));

/** What editors and shells save. Data may hold NULs, so its UTF-16 needs a byte-order mark. */
export const DATA_ENCODINGS = ['utf-8', 'utf-16', 'cp1252'];
const TEXT_ENCODINGS = [...DATA_ENCODINGS, 'utf-16-le', 'utf-16-be'];

/** Text that is not source code, with any line endings. */
export function decodeText(bytes: Uint8Array, includeEncodings = TEXT_ENCODINGS): string {
  /* eslint-disable @typescript-eslint/no-require-imports -- large, and most commands need neither */
  const { chardet } = require('jschardet') as typeof Detector;
  const { decode } = require('iconv-lite') as typeof Iconv;
  /* eslint-enable @typescript-eslint/no-require-imports */
  const options = { includeEncodings, noMatchEncoding: 'utf-8', maxBytes: bytes.length + 1 };
  return withPlainLineEndings(decode(bytes, chardet.detect(bytes, options).encoding ?? 'utf-8'));
}

export function readUserText(file: string, what: string, maxBytes: number): string {
  return decodeText(readUserFile(file, what, maxBytes));
}

/** Windows refuses a rename while another program, such as a virus scanner, has either file open. */
export function isBusy(error: unknown): boolean {
  const { code = '' } = error as NodeJS.ErrnoException;
  return process.platform === 'win32' && /^(EPERM|EACCES|EBUSY)$/.test(code);
}

/** Waits a little for a file that is open to be closed. */
export function whenNotBusy(rename: () => void): void {
  for (let waitMs = 5; ; waitMs *= 2) {
    try {
      return rename();
    } catch (error) {
      if (!isBusy(error) || waitMs > 500) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, waitMs);
    }
  }
}

export const cannotWrite = (
  file: string,
  error: unknown,
  nextStep = 'Choose another path.',
): InputError =>
  new InputError('cannot-write', `Cannot write ${file}: ${messageOf(error)}.`, nextStep);

/** Writes all of a file or none of it, and makes its folder. A link stays a link. */
export function writeWhole(file: string, content: string | Uint8Array): void {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- keeps it out of the probe
  const { sync } = require('write-file-atomic') as typeof WriteAtomic;
  // The library's own write would take a full disk's short write for the whole content.
  const tmpfileCreated = (draft: string): void => writeFileSync(draft, content);
  try {
    mkdirSync(path.dirname(file), { recursive: true });
    whenNotBusy(() => sync(file, '', { tmpfileCreated, fsync: false }));
  } catch (error) {
    throw cannotWrite(file, error);
  }
}

/** Resolves links as far as the path exists. */
export function realPath(file: string): string {
  const absolute = path.resolve(file);
  if (existsSync(absolute)) return realpathSync.native(absolute);
  const parent = path.dirname(absolute);
  return parent === absolute ? absolute : path.join(realPath(parent), path.basename(absolute));
}

/** `file` relative to `root`, with forward slashes on every system. */
export function relativeTo(root: string, file: string): string {
  return path.relative(root, file).split(path.sep).join('/');
}

/** Whether `place` is the folder, or lies in it. */
export function isInside(folder: string, place: string): boolean {
  const relative = relativeTo(folder, place);
  return !/^\.\.(\/|$)/.test(relative) && !path.isAbsolute(relative);
}
