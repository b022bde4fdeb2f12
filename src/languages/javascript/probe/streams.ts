import childProcess from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { Readable } from 'node:stream';
import type { ProbeRequest } from '../../protocol';
import { before, shielded } from './builtins';

/** Makes writes to a pipe finish before they return, so that they stay in order with the markers. */
export function blockOnOutput(): void {
  for (const stream of [process.stdout, process.stderr]) {
    (stream as { _handle?: { setBlocking?(on: boolean): void } })._handle?.setBlocking?.(true);
  }
}

/**
 * Gives the program the user's text as its standard input, since the real one is the pipe that
 * Foretrace holds open. Returns a function that rewinds it.
 */
export function replaceStdin({ stdin, dir, entry }: ProbeRequest): () => void {
  const { openSync, closeSync, writeFileSync } = fs;
  const file = path.join(dir, 'stdin.txt');
  let descriptor: number | undefined;
  let stream: Readable | undefined;
  const opened = (): number => {
    if (descriptor === undefined) writeFileSync(file, stdin);
    return (descriptor ??= openSync(file, 'r'));
  };
  const ownFile = (given: unknown[]): void => {
    if (given[0] === 0) given[0] = opened();
    else if (given[0] === '/dev/stdin' || given[0] === '/dev/fd/0') given[0] = opened() && file;
  };
  const isInherited = (input: unknown): boolean =>
    input === 'inherit' || input === 0 || (stream !== undefined && input === stream);
  const childInput = (given: unknown[]): void => {
    const at = given.findIndex((item) => typeof item === 'object' && item && 'stdio' in item);
    const { stdio } = Object(given[at]) as { stdio?: unknown };
    const slots: unknown[] = Array.isArray(stdio) ? stdio : [stdio, stdio, stdio];
    if (isInherited(slots[0])) given[at] = { ...given[at]!, stdio: slots.with(0, opened()) };
  };
  before(
    fs,
    ['readFileSync', 'readFile', 'readSync', 'read', 'openSync', 'open', 'fstatSync'],
    ownFile,
  );
  // Such a stream closes its descriptor.
  before(fs, ['createReadStream'], (given) => {
    const options = Object(given[1]) as { fd?: number };
    if (options.fd === 0) given[1] = { ...options, fd: opened() && openSync(file, 'r') };
  });
  before(fs.promises, ['readFile', 'open'], ownFile);
  before(childProcess, ['spawn', 'spawnSync', 'execSync', 'execFileSync'], shielded(childInput));
  // A script's lines must come as late as real ones do, or it may not be listening yet.
  const newStream = (): Readable =>
    entry?.kind === 'script'
      ? fs.createReadStream(file, { fd: opened(), autoClose: false })
      : Object.assign(Readable.from([Buffer.from(stdin)], { objectMode: false }), { fd: 0 });
  Object.defineProperty(process, 'stdin', {
    configurable: true,
    enumerable: true,
    get: () => (stream ??= newStream()),
  });
  return () => {
    if (descriptor !== undefined) closeSync(descriptor);
    descriptor = stream = undefined;
  };
}
