import type { Project } from '../../languages/target';
import type { Both } from '../format';

/** A test imports the original by its name, so the new text must stand in its place. */
export function projectsForTests({ old, new: next }: Both<Project>): Both<Project> {
  const overrides = { ...next.overrides, [old.file]: next.overrides[next.file]! };
  return { old, new: { ...next, file: old.file, overrides } };
}
