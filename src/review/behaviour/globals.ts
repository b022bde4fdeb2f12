import type { Note } from '../../core/actual';
import type { Syntax } from '../../languages/language';
import { onBothSides, SIDES } from '../format';
import { changedFunctions } from '../versions/changes';
import type { FilePair } from '../versions/types';
import type { Attempt, Examiner } from './examiner';

/** The file's public variables that start alike in both versions, and that a changed function uses. */
function globalsOf(pair: FilePair, syntax: Syntax): string[] {
  const { inputs } = syntax;
  const statements = onBothSides((side) =>
    inputs.findStatements(pair.text[side]).map(({ from, to }) => pair.text[side].slice(from, to)),
  );
  const changed = changedFunctions(pair, syntax).flatMap((one) =>
    SIDES.map((side) => (one[side] ? pair.text[side].slice(one[side].from, one[side].to) : '')),
  );
  const words = new Set(changed.flatMap((text) => text.split(/[^\p{L}\p{N}_$]+/u)));
  const functions = syntax
    .findFunctions(pair.text.old, pair.file.old)
    .map(({ name }) => name.split('.')[0]);
  const kept = new Set(statements.new);
  return statements.old
    .filter((text) => kept.has(text) && !/^(import|from)\b|\brequire\(/.test(text))
    .flatMap((text) => inputs.findStatements(text).flatMap(({ names }) => names))
    .filter((name) => words.has(name) && !name.startsWith('_') && !functions.includes(name));
}

/** A global may be a cache, or may be what the call is for. Only the user knows, so it is a note. */
export async function globalNotes(
  attempt: Attempt,
  pair: FilePair,
  examiner: Examiner,
  syntax: Syntax,
): Promise<Note[]> {
  const globals = globalsOf(pair, syntax);
  if (globals.length === 0) return [];
  const [examined] = await examiner.examine([{ ...attempt, after: [], globals }], attempt.seconds);
  const found = examined?.evidence.find(({ kind }) => kind === 'mutation');
  if (found === undefined) return [];
  const text = `After the call, the global ${found.where} is ${found.old} in the original and ${found.new} in the new version. Observe it to make that count.`;
  return [{ code: 'global-differs', text }];
}
