import { existsSync, realpathSync } from 'node:fs';
import { isSource } from '../../source/extensions';
import { isLibrary } from '../load/workspace';
import type { Reach, Sources } from '../load/sources';

/**
 * What a runner should get when it reads one of the project's files, or null for the file itself.
 * Handing it over at the read leaves the project's own configuration and compilers in charge.
 */
export function instrumentedText(
  sources: Sources,
  path: unknown,
  reach: Reach = 'runner',
): string | null {
  if (typeof path !== 'string' || !existsSync(path)) return null;
  if (path.endsWith('.json')) sources.tellLoaded(realpathSync.native(path));
  if (!isSource(path)) return null;
  const file = realpathSync.native(path);
  if (isLibrary(file) ? file !== sources.recipe.request.file : !sources.isProject(file))
    return null;
  try {
    return sources.numbered(sources.compiled(file, reach));
  } catch {
    // The runner reports a syntax error in its own words, or knows syntax that the parser does not.
    return sources.text(file);
  }
}

/** The frames of the stack that called `trap`, the innermost first. */
export function callersOf(trap: (...given: never[]) => unknown): string[] {
  const here: { stack?: string } = {};
  Error.captureStackTrace(here, trap);
  return String(here.stack).split('\n').slice(1);
}
