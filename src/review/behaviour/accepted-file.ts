/** The differences that a project has accepted, in a file that is meant to be committed. */
import path from 'node:path';
import * as z from 'zod';
import { writeWhole } from '../../host/files';
import { readEdited } from '../../results/stored';
import type { Review } from '../format';

/** Loose, so that saving keeps whatever the user or a later version added. */
const Entry = z.looseObject({
  /** An identity, in which `*` stands for any text. */
  difference: z.string().trim().min(1),
  /** The file under review, from the root. Without it, the entry holds in every review. */
  file: z.string().optional(),
  reason: z.string().optional(),
});
export type Entry = z.infer<typeof Entry>;

const Accepted = z.looseObject({ format: z.literal(1), accepted: z.array(Entry) });

export const acceptedFile = (root: string): string =>
  path.join(root, '.foretrace', 'accepted.json');

const read = (root: string): z.infer<typeof Accepted> =>
  readEdited(acceptedFile(root), {
    what: 'file of accepted differences',
    format: 1,
    schema: Accepted,
    hint: '"accepted" is a list, and each entry has a "difference"',
  }) ?? { format: 1, accepted: [] };

const isFor = (entry: Entry, file: string): boolean =>
  entry.file === undefined || path.posix.normalize(entry.file.replaceAll('\\', '/')) === file;

/** `file` is the file under review, from the root. */
export const acceptedFor = (root: string, file: string): Entry[] =>
  read(root).accepted.filter((entry) => isFor(entry, file));

/** The identities of what a review found. None if it cannot be accepted, as when a version does not load. */
export const acceptableIn = ({ behaviour }: Review): string[] =>
  behaviour.finding?.differences.flatMap(({ id }) => id ?? []) ?? [];

/**
 * Adds differences of a review to the project's file, by default all that it shows, and gives that
 * file's path. Later reviews go on past them. A file that cannot be read is left as it is.
 */
export function acceptDifferences(
  review: Review,
  { ids = acceptableIn(review), reason }: { ids?: readonly string[]; reason?: string } = {},
): string {
  const [stored, file] = [read(review.root), review.files[0]!.file.old];
  const known = stored.accepted.filter((entry) => isFor(entry, file));
  const added = [...new Set(ids)]
    .filter((id) => !known.some(({ difference }) => difference === id))
    .map((difference) => ({ file, difference, reason: reason?.trim() || undefined }));
  const next = { ...stored, accepted: [...stored.accepted, ...added] };
  if (added.length > 0) writeWhole(acceptedFile(review.root), `${JSON.stringify(next, null, 2)}\n`);
  return acceptedFile(review.root);
}
