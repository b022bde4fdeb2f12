import { closeSync, openSync, readSync, statSync } from 'node:fs';
import * as z from 'zod';
import { abbreviate } from '../core/format';
import { COMMON_MESSAGES, PASSES } from '../languages/passes';
import type { CommonMessages, MessagesOf, Pass } from '../languages/protocol';
import type { Hider } from './hide-secrets';

const NEWLINE = 0x0a;

/** The messages that a probe sent, by type, in order. */
export type Sent<Messages> = { [Type in keyof Messages]: Messages[Type][] };
/** Each is called as a message of its type arrives. */
export type Listeners<Messages> = { [Type in keyof Messages]?: (message: Messages[Type]) => void };

const Envelope = z.object({ type: z.string() });

/** Reads and checks a probe's messages as it appends them. A last line with no end is never read. */
export class ReportFile<P extends Pass> {
  private readonly schemas: Map<string, z.ZodType>;
  private readonly lists: Record<string, unknown[]>;
  private position = 0;
  private unfinished = Buffer.alloc(0);

  constructor(
    private readonly file: string,
    private readonly pass: P,
    private readonly listeners: Record<string, ((message: never) => void) | undefined>,
    private readonly hider?: Hider,
  ) {
    this.schemas = new Map(Object.entries({ ...COMMON_MESSAGES, ...PASSES[pass].sends }));
    this.lists = Object.fromEntries([...this.schemas.keys()].map((type) => [type, []]));
  }

  get sent(): Sent<CommonMessages> & Sent<MessagesOf<P>> {
    return this.lists as Sent<CommonMessages> & Sent<MessagesOf<P>>;
  }

  /** Takes in the new messages, and gives their types. */
  readNew(): string[] {
    const size = statSync(this.file, { throwIfNoEntry: false })?.size ?? 0;
    if (size <= this.position) return [];
    const fresh = Buffer.allocUnsafe(size - this.position);
    const descriptor = openSync(this.file, 'r');
    const length = readSync(descriptor, fresh, 0, fresh.length, this.position);
    closeSync(descriptor);
    this.position += length;
    const bytes = Buffer.concat([this.unfinished, fresh.subarray(0, length)]);
    const end = bytes.lastIndexOf(NEWLINE) + 1;
    this.unfinished = bytes.subarray(end);
    const lines = bytes.toString('utf8', 0, end).split('\n');
    return lines.filter(Boolean).map((line) => this.take(line));
  }

  private take(line: string): string {
    const fields: unknown = JSON.parse(line);
    const { type } = Envelope.parse(fields, { jitless: true });
    const safe = type === 'source' ? fields : (this.hider?.within(fields) ?? fields);
    const parsed = this.schemas.get(type)?.safeParse(safe, { jitless: true });
    if (!parsed?.success) {
      const fault = parsed ? z.prettifyError(parsed.error) : 'That pass has no such message.';
      throw new Error(
        `The ${this.pass} pass sent ${abbreviate(JSON.stringify(safe), 200)}\n${fault}`,
      );
    }
    this.lists[type]!.push(parsed.data);
    if (type === 'hits') dropOlderHits(this.lists[type] as MessagesOf<'trace'>['hits'][]);
    this.listeners[type]?.(parsed.data as never);
    return type;
  }
}

/** Running totals replace each other, and an endless loop sends many. */
function dropOlderHits(hits: { thread: number }[]): void {
  const older = hits.findIndex(({ thread }) => thread === hits.at(-1)!.thread);
  if (older < hits.length - 1) hits.splice(older, 1);
}
