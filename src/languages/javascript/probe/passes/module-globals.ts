import { shapeOf } from '../values/shape';
import type { Snapshots } from '../values/snapshots';

/** Once so many values have been copied for globals, only the primitive ones are followed. */
const MOST_COPIES = 100_000;

/** The variables at the top of one file, whichever of its functions is running. */
export interface ModuleGlobals {
  names: string[];
  readers: (() => unknown)[];
  /** Its frame in the recording, once it has a variable. */
  index: number | null;
  variables: Map<number, number> | undefined;
}

function isData(value: object): boolean {
  const shape = shapeOf(value, 1);
  return 'form' in shape && (shape.form !== 'fields' || shape.open === '{');
}

/** Gives what reads a module's primitives, arrays, maps, sets and plain objects. */
export function globalsReader(snapshots: Snapshots): (module: ModuleGlobals) => [string, number][] {
  let copies = 0;
  return ({ names, readers }) =>
    names.flatMap((name, at): [string, number][] => {
      let value: unknown;
      try {
        value = readers[at]!();
      } catch {
        // It is not yet initialised.
        return [];
      }
      if (Object(value) !== value) return [[name, snapshots.take(value)]];
      if (copies > MOST_COPIES || !isData(value as object)) return [];
      const before = snapshots.copies;
      const index = snapshots.take(value);
      copies += snapshots.copies - before;
      return [[name, index]];
    });
}
