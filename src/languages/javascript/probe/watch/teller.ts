import fs from 'node:fs';
import path from 'node:path';
import type { ProbeMessage, ProbeRequest } from '../../../protocol';
import { withOwnBuiltins } from '../builtins';
import { Channel, writeAll } from '../channel';

const MOST = 20;

// Taken now, because a program may replace them.
const { fstatSync, openSync, readSync } = fs;

/** Sends each finding once, from whichever of the program's threads or processes makes it. */
export class Teller {
  private readonly channel: Channel;
  private readonly ledger: number;
  private readonly known = new Set<string>();
  private busy = false;
  /** No more effects will be sent. */
  full = false;

  constructor(readonly request: ProbeRequest) {
    this.channel = new Channel(request);
    this.ledger = openSync(path.join(request.dir, 'told.txt'), 'a+');
  }

  /** Makes a watcher unseen by the program: it uses none of its built-ins, and throws nothing. */
  quiet<Given extends unknown[]>(look: (...given: Given) => void): (...given: Given) => void {
    return (...given) => {
      if (this.busy) return;
      this.busy = true;
      try {
        withOwnBuiltins(() => look(...given));
      } catch {
        // The stack is at its limit, or the arguments are bad, which the operation itself will say.
      } finally {
        this.busy = false;
      }
    };
  }

  /** All that any thread or process has noted. */
  noted(): string[] {
    const bytes = Buffer.alloc(fstatSync(this.ledger).size);
    readSync(this.ledger, bytes, 0, bytes.length, 0);
    return bytes.toString().split('\n');
  }

  /** How many effects have been sent. */
  effects(noted = this.noted()): number {
    return noted.filter((line) => line.startsWith('{')).length;
  }

  note(line: string): void {
    writeAll(this.ledger, Buffer.from(`${line}\n`));
  }

  tell(message: Extract<ProbeMessage, { type: 'effect' | 'chance' }>): void {
    const line = message.type === 'chance' ? message.source : JSON.stringify(message);
    if (this.known.has(line)) return;
    this.known.add(line);
    const noted = this.noted();
    this.full = this.effects(noted) >= MOST;
    if (noted.includes(line) || (this.full && message.type === 'effect')) return;
    this.note(line);
    this.channel.send(message);
  }
}
