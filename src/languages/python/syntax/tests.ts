import path from 'node:path';
import { isOfNotebook } from '../../../core/cells';
import { relativeTo } from '../../../host/files';
import { filesUnder, sourceBytes } from '../../../host/project-files';
import type { FoundTest, Syntax } from '../../language';
import { decodePython } from '../decode';
import { isTest, isTestFile } from './functions';
import { ParsedFile, pathOf } from './tree';

const SKIPPED = /^(\..*|__pycache__|node_modules|site-packages|build|dist|.*\.egg-info)$/;

/** A file that cannot be read offers no tests. */
const textOf = async (file: string): Promise<string> =>
  decodePython(await sourceBytes(file), file).catch(() => '');

/** Adds the functions of a file that use a known name, each with half of that name's weight. */
function withCallers(file: ParsedFile, known: Map<string, number>): Map<string, number> {
  const weights = new Map(known);
  const functions = file.definitions
    .filter((definition) => definition.kind === 'function' && !isTest(file, definition))
    .map((definition) => ({
      name: (definition.name === '__init__' && definition.around.at(-1)?.name) || definition.name,
      uses: file.namesIn(definition.node),
    }));
  for (let round = 0; round < 3; round++) {
    for (const { name, uses } of functions) {
      const weight = weightOf(uses, weights) / 2;
      if (weight > (weights.get(name) ?? 0) && !name.startsWith('__')) weights.set(name, weight);
    }
  }
  return weights;
}

const weightOf = (names: Set<string>, weights: Map<string, number>): number =>
  [...names].reduce((most, name) => Math.max(most, weights.get(name) ?? 0), 0);

/** The names by which a test may reach a function, weighted by how directly. */
async function namesReaching(name: string, file?: string): Promise<Map<string, number>> {
  const [last = '', owner] = name.split('.').reverse();
  const direct = new Map([
    [last.startsWith('__') && last.endsWith('__') ? (owner ?? last) : last, 1],
  ]);
  return file === undefined ? direct : withCallers(new ParsedFile(await textOf(file)), direct);
}

export const findTests: Syntax['findTests'] = async ({ root, file, name }, signal) => {
  // No test can import a notebook.
  if (file !== undefined && isOfNotebook(file)) return [];
  const reaching = name === undefined ? null : await namesReaching(name, file);
  const [last = '', owner = ''] = name?.split('.').reverse() ?? [];
  const stem = file && path.parse(file).name;
  const module = stem === '__init__' ? path.basename(path.dirname(file!)) : stem;
  const found: { test: FoundTest; score: number }[] = [];
  for (const testFile of (await filesUnder(root, SKIPPED, isTestFile, signal)).files) {
    signal?.throwIfAborted();
    const text = await textOf(testFile);
    if (reaching && ![...reaching.keys()].some((word) => text.includes(word))) continue;
    const parsed = new ParsedFile(text);
    const weights = reaching && withCallers(parsed, reaching);
    const relative = relativeTo(root, testFile);
    const nearness = module && (relative.includes(module) ? 2 : text.includes(module) ? 1.5 : 1);
    for (const definition of parsed.definitions.filter((item) => isTest(parsed, item))) {
      const uses = parsed.namesIn(definition.node);
      const named = definition.name.toLowerCase().includes(last.toLowerCase()) ? 1.5 : 1;
      const score = weights ? weightOf(uses, weights) * named * (uses.has(owner) ? 1.5 : 1) : 1;
      const id = [relative, ...pathOf(definition)].join('::');
      const test = { id, file: testFile, line: parsed.lineAt(definition.node.from) };
      if (score > 0) found.push({ test, score: score * (nearness || 1) });
    }
  }
  return found.sort((a, b) => b.score - a.score).map(({ test }) => test);
};
