/** Which changes get a verdict, and in what order. */
import { TOP_LEVEL } from '../../core/code-map';
import { lastName } from '../../core/scope';
import { isPrivate, type Change } from './changed';
import type { Skipped } from './format';
import { isCallable } from './judge';
import { holds } from './parts';
import type { Users } from './users';

/** `with-users`: it is a part of the change to the functions that use it, as a new import is. */
export type Need = 'verdict' | 'with-users' | Skipped['why'];

export async function needOf(change: Change, users: Users): Promise<Need> {
  const { file, kind, name, parts } = change;
  if (kind === 'function' || name === TOP_LEVEL) return 'verdict';
  if (kind === 'file')
    return file.language || (await users.of(change)).length > 0 ? 'verdict' : 'not-code';
  const [first] = [...parts.new, ...parts.old];
  if (first!.kind === 'export') {
    const goesToo = file.changes.some(
      (other) =>
        other !== change &&
        other.parts.old[0]?.kind !== 'import' &&
        other.parts.old[0]?.name === name &&
        other.change !== 'edited',
    );
    return change.change === 'added' || goesToo ? 'with-users' : 'verdict';
  }
  // A class that is new or gone is its methods.
  if (change.change !== 'edited' && file.changes.some((other) => other.name.startsWith(`${name}.`)))
    return 'with-users';
  const using = await users.of(change);
  const isInner = first!.kind === 'import' || isPrivate(change);
  if (change.change === 'edited') {
    if (using.length === 0) return isInner ? 'unused' : 'verdict';
    return first!.kind === 'import' && using.every((user) => user.change)
      ? 'with-users'
      : 'verdict';
  }
  // A new name may hide a built-in one from code that did not change.
  const isFelt = using.some(
    (user) =>
      !user.change &&
      (change.change === 'removed' || (user.file === file && user.part.uses.has(name))),
  );
  if (isFelt) return 'verdict';
  return using.length > 0
    ? 'with-users'
    : isInner || change.change === 'added'
      ? 'unused'
      : 'verdict';
}

/** Whether it is code that runs only as the main program. */
export async function isOfScript({ file, name, parts }: Change): Promise<boolean> {
  if (name !== TOP_LEVEL) return false;
  const script = (await file.language!.syntax()).findScript(
    file.text.new ?? file.text.old!,
    file.path.new,
  );
  return script !== null && (!script.guarded || parts.new.some((part) => holds(part, script.line)));
}

/**
 * Public functions come first, since their reviews may run the rest. Among them, one that is used
 * comes before its users, so that its difference is shown on a call of its own.
 */
export function inOrder(changes: readonly Change[]): Change[] {
  const ordered = new Set<Change>();
  const seen = new Set<Change>();
  const open = changes.filter((change) => isCallable(change) && !isPrivate(change));
  const visit = (change: Change): void => {
    if (seen.has(change)) return;
    seen.add(change);
    const isUsed = ({ name }: Change): boolean =>
      change.parts.new.some(({ uses }) => uses.has(name) || uses.has(`.${lastName(name)}`));
    open.filter(isUsed).forEach(visit);
    ordered.add(change);
  };
  open.forEach(visit);
  return [...new Set([...ordered, ...changes.filter(isCallable), ...changes])];
}
