import { appendFileSync, closeSync, existsSync, ftruncateSync, openSync, readSync } from 'node:fs';
import type * as z from 'zod';
import { orNothing } from '../../core/errors';
import { cannotWrite } from '../../host/files';
import { refuseNewerFormat } from '../../results/stored';

const FORMAT = 1;
const CHUNK_BYTES = 1 << 20;
const NEWLINE = 0x0a;

/**
 * Values by key, in a JSON Lines file that only grows; the last line for a key counts. A killed
 * writer loses at most the line that it was writing. Only the lines' places are held in memory.
 */
export class Journal<Value> {
  private readonly places = new Map<string, [offset: number, length: number]>();
  private readonly fd: number | null;
  private size = 0;

  constructor(
    private readonly file: string,
    private readonly schema: z.ZodType<Value>,
    writable: boolean,
  ) {
    if (writable) closeSync(openSync(file, 'a'));
    this.fd = existsSync(file) ? openSync(file, writable ? 'r+' : 'r') : null;
    if (this.fd === null) return;
    this.scan(this.fd);
    if (writable) ftruncateSync(this.fd, this.size);
  }

  /** Undefined for a damaged line too, so that its work is done again. */
  get(key: string): Value | undefined {
    const place = this.places.get(key);
    if (place === undefined) return undefined;
    const line = Buffer.allocUnsafe(place[1]);
    readSync(this.fd!, line, 0, line.length, place[0]);
    return this.schema.safeParse(lineOf(line)?.value).data;
  }

  put(key: string, value: Value): void {
    const line = Buffer.from(`${JSON.stringify({ format: FORMAT, key, value })}\n`);
    try {
      appendFileSync(this.file, line);
    } catch (error) {
      throw cannotWrite(this.file, error, 'Make room, and run the same command to go on.');
    }
    this.places.set(key, [this.size, line.length]);
    this.size += line.length;
  }

  close(): void {
    if (this.fd !== null) closeSync(this.fd);
  }

  private scan(fd: number): void {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    let rest = Buffer.alloc(0);
    for (let read; (read = readSync(fd, chunk, 0, CHUNK_BYTES, this.size + rest.length)) > 0;) {
      rest = Buffer.concat([rest, chunk.subarray(0, read)]);
      for (let end; (end = rest.indexOf(NEWLINE) + 1) > 0; rest = rest.subarray(end)) {
        const { format, key } = lineOf(rest.subarray(0, end)) ?? {};
        refuseNewerFormat(this.file, format, FORMAT);
        if (typeof key === 'string') this.places.set(key, [this.size, end]);
        this.size += end;
      }
    }
  }
}

const lineOf = (bytes: Buffer): Record<string, unknown> | undefined =>
  orNothing(() => JSON.parse(bytes.toString().trim()) as Record<string, unknown>);
