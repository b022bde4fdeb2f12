import { existsSync } from 'node:fs';
import type * as z from 'zod';
import { InputError, type ErrorCode } from '../core/errors';
import { readUserText } from '../host/files';

/** The longest string that Node can hold is a little over this. */
const MOST_STORED_BYTES = 500_000_000;

/** A kind of JSON file that Foretrace writes, with a `format` number at its top. */
export interface StoredKind<Value> {
  /** Such as "saved run". */
  what: string;
  /** The newest format that this release reads. */
  format: number;
  schema: z.ZodType<Value>;
  /** What is wrong beyond what the schema can see, if anything. */
  fault?(value: Value): string | undefined;
}

export const readStored = <Value>(file: string, kind: StoredKind<Value>): Value =>
  parseStored(readUserText(file, kind.what, MOST_STORED_BYTES), file, kind);

const MOST_EDITED_BYTES = 2_000_000;

/** For a file that people edit. `hint` says what it should hold. Undefined if it is missing or empty. */
export function readEdited<Value>(
  file: string,
  kind: StoredKind<Value> & { hint: string },
  shownAs = file,
): Value | undefined {
  const text = existsSync(file) ? readUserText(file, kind.what, MOST_EDITED_BYTES) : '';
  try {
    return text.trim() === '' ? undefined : parseStored(text, shownAs, kind);
  } catch (error) {
    if (!(error instanceof InputError) || error.code === 'newer-format') throw error;
    const hint =
      error.code === 'bad-json' ? 'JSON allows no comment and no trailing comma' : kind.hint;
    throw new InputError(error.code, error.problem, `Mend it: ${hint}.`);
  }
}

/** `name` is for the error. */
export function parseStored<Value>(text: string, name: string, kind: StoredKind<Value>): Value {
  const damaged = (why: string, code: ErrorCode = 'bad-file'): InputError =>
    new InputError(
      code,
      `${name} is damaged, or is not a ${kind.what}: ${why}.`,
      'Get the file again, or make it anew.',
    );
  let data: unknown;
  try {
    data = JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch {
    throw damaged(text.trim() === '' ? 'it is empty' : 'it is not whole JSON', 'bad-json');
  }
  refuseNewerFormat(name, (data as { format?: unknown } | null)?.format, kind.format);
  const parsed = kind.schema.safeParse(data);
  if (!parsed.success) {
    const { path, message } = parsed.error.issues[0]!;
    throw damaged(`${path.join('.') || 'the top level'}: ${message}`);
  }
  const fault = kind.fault?.(parsed.data);
  if (fault) throw damaged(fault);
  return parsed.data;
}

export function refuseNewerFormat(name: string, format: unknown, newest: number): void {
  if (typeof format !== 'number' || format <= newest) return;
  throw new InputError(
    'newer-format',
    `${name} is in format ${format}, and this release reads up to format ${newest}.`,
    'Update Foretrace.',
  );
}
