import { existsSync } from 'node:fs';
import path from 'node:path';
import { invocationIn, withPaths } from '../../core/invocation';
import { writeWhole } from '../../host/files';
import { projectOptionsIn, type ProjectOptions, type TargetSpec } from '../../languages/target';
import { digestOf } from '../../host/digest';
import { dialectOf, type Case } from '../suite/case';

/** A case's own `prepare`, `root` and `envFile` come before these. */
export interface Surroundings extends ProjectOptions {
  /** What a case's `file` is relative to. */
  dir: string;
  /** Where inline source is written. */
  scratch: string;
}

/** Beside the suite, or failing that in the working folder. */
export function fileOf(file: string, dir: string): string {
  const beside = path.resolve(dir, file);
  return existsSync(beside) || !existsSync(file) ? beside : path.resolve(file);
}

/** The call that a case names. Inline source becomes a project of one file. */
export function specOfCase(each: Case, { dir, scratch, ...usual }: Surroundings): TargetSpec {
  const own = withPaths(invocationIn(each), (name) => path.resolve(dir, name));
  const spec = { ...projectOptionsIn(usual), ...own, function: each.function };
  if (each.file !== undefined) return { ...spec, file: fileOf(each.file, dir) };
  const root = path.resolve(scratch, digestOf(each.source));
  const file = path.join(root, `program${dialectOf(each.language)!.extension}`);
  if (!existsSync(file)) {
    // Without a manifest of its own, one above the folder would decide how the source is loaded.
    writeWhole(path.join(root, 'package.json'), '{}\n');
    writeWhole(file, each.source!);
  }
  return { ...spec, file, root };
}
