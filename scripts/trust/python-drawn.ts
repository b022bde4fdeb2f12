/** The command line of the checks that draw tests from real Python projects. */
import { realpathSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { seededRandom, shuffled } from '../../src/core/random';

const { values: flags, positionals: names } = parseArgs({
  allowPositionals: true,
  options: {
    folder: { type: 'string' },
    python: { type: 'string', default: 'python3' },
    tests: { type: 'string' },
    skip: { type: 'string', default: '0' },
    seed: { type: 'string', default: '1' },
  },
});

export interface Project {
  name: string;
  root: string;
  python: string;
}

/** The one in `--folder`, or else those of `known` that are named, each installed in its turn. */
export function* chosenProjects(
  known: Record<string, string[]>,
  install: (requirement: string, needs: string[]) => Omit<Project, 'name'>,
): Generator<Project> {
  if (flags.folder !== undefined) {
    const root = realpathSync(flags.folder);
    yield { name: path.basename(root), root, python: flags.python };
    return;
  }
  for (const [requirement, needs] of Object.entries(known)) {
    if (names.length > 0 && !names.includes(requirement.split('==')[0]!)) continue;
    yield { name: requirement.replace('==', ' '), ...install(requirement, needs) };
  }
}

export const testsWanted = (usual: number): number => Number(flags.tests ?? usual);

/** In the order that `--seed` gives, without the first `--skip` of those that are `usable`. */
export const drawn = <Test>(tests: Test[], usable: (test: Test) => boolean = () => true): Test[] =>
  shuffled(tests, seededRandom(Number(flags.seed)))
    .filter(usable)
    .slice(Number(flags.skip));
