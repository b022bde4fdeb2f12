import fs from 'node:fs';
import path from 'node:path';
import type { CommonMessages, ProbeMessage, ProbeRequest } from '../../protocol';
import { withOwnBuiltins } from './builtins';

// Taken now, because a program or its tests may replace them.
const { openSync, writeSync } = fs;
const { stringify } = JSON;
const kill = process.kill.bind(process);
const nothing = new Int32Array(new SharedArrayBuffer(4));

export function sleep(milliseconds: number): void {
  Atomics.wait(nothing, 0, 0, milliseconds);
}

export function writeAll(
  descriptor: number,
  bytes: Uint8Array,
  position: number | null = null,
): void {
  for (let written = 0; written < bytes.length;) {
    try {
      const at = position === null ? null : position + written;
      written += writeSync(descriptor, bytes, written, bytes.length - written, at);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
      sleep(1);
    }
  }
}

/** The probe's line to Foretrace. Each thread and process may open its own. */
export class Channel {
  /** How often the entry has run, for the last message. */
  calls: number;
  /** If set, other messages are dropped. */
  only?: Partial<Record<ProbeMessage['type'], true>>;
  private readonly descriptor: number;

  constructor(readonly request: ProbeRequest) {
    this.calls = request.entry === null ? 0 : 1;
    this.descriptor = openSync(path.join(request.dir, 'report.jsonl'), 'a');
  }

  send(message: ProbeMessage): void {
    if (this.only && !this.only[message.type]) return;
    writeAll(this.descriptor, Buffer.from(`${withOwnBuiltins(() => stringify(message))}\n`));
  }

  /** Marks both output streams, as the call begins and as it ends. */
  mark(): void {
    for (const descriptor of [1, 2]) writeAll(descriptor, Buffer.from(this.request.marker));
  }

  /** Sends the last message. Nothing of the program runs after it. */
  close(failure?: CommonMessages['failed']): never {
    this.send(failure ? { type: 'failed', ...failure } : { type: 'done', calls: this.calls });
    // Dying is the quickest signal, but elsewhere a process's children are found only through it.
    if (process.platform === 'linux') {
      try {
        kill(-process.pid, 'SIGKILL');
      } catch {
        // It does not lead its process group.
        kill(process.pid, 'SIGKILL');
      }
    }
    for (;;) sleep(1000);
  }
}
