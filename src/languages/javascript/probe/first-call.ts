import { types } from 'node:util';
import type { Ending } from './attempt';
import type { Watch } from './compile/job';
import type { Meter } from './meter';

/** What the compiler must add for `watchFirstCall`, if a function is named. */
export const firstCallOf = (name: string | null): Watch | null =>
  name === null ? null : { names: [name], exact: true, whole: true };

/** A generator's items went to its caller, so it has no value of its own to show. */
const A_GENERATOR = (function* () {})();

export function onceSettled(value: unknown, end: (ending: Ending) => void): void {
  // Only a real promise can be listened to without starting anything.
  if (!types.isPromise(value)) return end({ kind: 'returned', value });
  value.then(
    (result) => end({ kind: 'returned', value: result }),
    (error) => end({ kind: 'raised', error }),
  );
}

/** Adds the members of `__ft` that follow the target function's first call once `watching` is set. */
export function watchFirstCall(
  members: Record<string, unknown>,
  meter: Meter,
  begin: () => void,
  end: (ending: Ending) => void,
): void {
  Object.assign(members, {
    entered(...entry: Parameters<Required<Meter>['entered']>): boolean {
      members.watching = false;
      meter.entered?.(...entry);
      begin();
      return true;
    },
    threw: (error: unknown): void => end({ kind: 'raised', error }),
    left: (value: unknown, isGenerator: boolean): void =>
      onceSettled(isGenerator ? A_GENERATOR : value, end),
  });
}
