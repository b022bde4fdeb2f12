import { createHash } from 'node:crypto';

/** Its SHA-256 in hexadecimal, or the first so many digits of that. */
export const sha256 = (content: string | Uint8Array, digits?: number): string =>
  createHash('sha256').update(content).digest('hex').slice(0, digits);

/** A short name for any JSON value. */
export const digestOf = (value: unknown): string => sha256(JSON.stringify(value), 24);
