import { existsSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { fileHolding } from '../core/cells';
import { Invocation, isSameInvocation, withPaths } from '../core/invocation';
import { isScript, WHOLE_SCRIPT } from '../core/script';
import { realPath, relativeTo, writeWhole } from '../host/files';
import { readEdited } from '../results/stored';

/** Calls that a project keeps, in a file that is meant to be committed. */

/** Loose, so that saving keeps whatever the user or a later version added. */
const SavedCall = z
  .looseObject({
    /** Relative to the project's root, with forward slashes. */
    file: z.string(),
    /** A whole script has none. */
    function: z.string().optional(),
    ...Invocation.shape,
  })
  .refine(
    (saved) => [saved.call, saved.test, isScript(saved)].filter(Boolean).length === 1,
    'expected either "call", "test" or "script"',
  )
  .refine((saved) => isScript(saved) || saved.function !== undefined, {
    path: ['function'],
    message: 'expected a name',
  });
export type SavedCall = z.infer<typeof SavedCall>;

const SavedCalls = z.looseObject({ format: z.literal(1), calls: z.array(SavedCall) });
type SavedCalls = z.infer<typeof SavedCalls>;

export const savedCallsFile = (root: string): string => path.join(root, '.foretrace', 'calls.json');

const fileOf = ({ file }: SavedCall): string =>
  path.posix.normalize(file.trim().replaceAll('\\', '/'));

const nameOf = (saved: SavedCall): string => saved.function?.trim() ?? WHOLE_SCRIPT;

const isFor = (saved: SavedCall, file: string, name: string): boolean =>
  fileOf(saved) === fileHolding(file) && nameOf(saved) === name;

/** In the file, `root` and `envFile` are relative to the folder that holds `.foretrace`. */
const resolved = (root: string, saved: SavedCall): SavedCall =>
  withPaths(saved, (name) => path.resolve(root, name));

function read(root: string, shownAs?: string): SavedCalls {
  const hint = 'an entry has "file", "function", and either "call", "test" or "script"';
  const kind = { what: 'file of saved calls', format: 1, schema: SavedCalls, hint };
  return readEdited(savedCallsFile(root), kind, shownAs) ?? { format: 1, calls: [] };
}

/** `shownAs` stands for the file of saved calls in an error, where its path would be too long. */
export function savedCalls(
  root: string,
  file: string,
  name: string,
  shownAs?: string,
): SavedCall[] {
  return read(root, shownAs).calls.flatMap((saved) =>
    isFor(saved, file, name) ? resolved(root, saved) : [],
  );
}

/** What else an entry may hold without being taken for a mistake. */
const FIELDS = [...Object.keys(SavedCall.shape), 'comment'];

/**
 * What is wrong with each entry that will never be offered, or not as it was meant. Only `file`
 * has been parsed, so only its entries are checked against `functions`, the names in it.
 */
export function savedCallProblems(root: string, file: string, functions: string[]): string[] {
  return read(root).calls.flatMap((saved, index) => {
    const [named, name] = [fileOf(saved), nameOf(saved)];
    const entry = `Entry ${index + 1}`;
    if (named !== file) {
      const isOther = existsSync(path.join(root, named)) && !path.isAbsolute(named);
      // Where the file system ignores case, this one would pass for another file.
      if (isOther && realPath(path.join(root, named)) !== path.join(root, file)) return [];
      return `${entry}: no file is named ${named}, from the project's root.`;
    }
    if (!functions.includes(name) && !(isScript(saved) && name === WHOLE_SCRIPT)) {
      const method = functions.find((other) => other.endsWith(`.${name}`));
      return `${entry}: ${file} has no function ${name}${method ? `, but has ${method}` : ''}.`;
    }
    const unknown = Object.keys(saved).find((field) => !FIELDS.includes(field));
    return unknown === undefined ? [] : `${entry}: the field "${unknown}" is unknown, and ignored.`;
  });
}

/** Adds a call to the file or takes it out. A file that cannot be read is left as it is. */
export function setSaved(root: string, call: SavedCall, saved: boolean): void {
  const stored = read(root);
  const calls = stored.calls.filter(
    (other) =>
      !(isFor(other, call.file, nameOf(call)) && isSameInvocation(resolved(root, other), call)),
  );
  const wasSaved = calls.length < stored.calls.length;
  if (saved === wasSaved) return;
  const portable = withPaths(call, (name) => relativeTo(root, name) || '.');
  const next = { ...stored, calls: saved ? [...calls, portable] : calls };
  writeWhole(savedCallsFile(root), `${JSON.stringify(next, null, 2)}\n`);
}
