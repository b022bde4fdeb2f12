import { escapeForPattern } from '../../../core/words';
import type { Dirent } from 'node:fs';
import path from 'node:path';
import { decodeUtf8, relativeTo } from '../../../host/files';
import { filesUnder, sourceBytes } from '../../../host/project-files';
import type { FoundTest, Syntax } from '../../language';
import { isSource } from './extensions';
import { parseHalfTyped } from './parse';
import { testCallsIn } from './test-calls';
import { ID_SEPARATOR } from './test-ids';
import { firstLine, textOf } from './tree';

const NOT_SEARCHED = /^(\..*|node_modules|dist|build|out|coverage|fixtures|__fixtures__)$/;
/** Runners that Foretrace cannot drive also declare tests with `test` and `it`. */
const OTHER_RUNNER = /(from\s*|require\(\s*)['"](ava|tap|tape|uvu|bun:test|@playwright\/test)['"]/;

export const isTestFile = (file: string): boolean =>
  isSource(file) && /(^|[\\/])(__tests__|tests?|spec)[\\/.-]|[._-](test|spec)\.\w+$/.test(file);

export const findTests: Syntax['findTests'] = async ({ root, file, name }, signal) => {
  const word = (text: string): RegExp =>
    new RegExp(`(?<![\\w$])${escapeForPattern(text)}(?![\\w$])`);
  const stem = file === undefined ? undefined : path.parse(file).name;
  const [last, holder] = (name?.split('.') ?? [])
    .filter((part) => part !== 'constructor')
    .reverse();
  const wanted = last === undefined ? null : word(last === 'default' && stem ? stem : last);
  const found: (FoundTest & { likelihood: number })[] = [];
  const holdsTests = (each: string, entry: Dirent): boolean =>
    entry.isFile() && isTestFile(relativeTo(root, each));
  for (const testFile of (await filesUnder(root, NOT_SEARCHED, holdsTests, signal)).files) {
    signal?.throwIfAborted();
    const source = decodeUtf8(await sourceBytes(testFile));
    if (wanted?.test(source) === false || OTHER_RUNNER.test(source)) continue;
    const parsed = parseHalfTyped(source, testFile);
    if (parsed === null) continue;
    const relative = relativeTo(root, testFile);
    const fileLikelihood =
      (stem && word(stem).test(path.basename(testFile)) ? 2 : 0) +
      (stem && word(stem).test(source) ? 1 : 0) +
      (holder && word(holder).test(source) ? 1 : 0);
    for (const test of testCallsIn(parsed.ast.program, parsed.text)) {
      const inBody = wanted?.test(textOf(test.body, parsed.text)) ?? true;
      if (!inBody && !wanted?.test(test.title)) continue;
      found.push({
        id: relative + ID_SEPARATOR + test.title,
        file: testFile,
        line: firstLine(test.node),
        likelihood: fileLikelihood + (inBody ? 3 : 0),
      });
    }
  }
  return found
    .sort((a, b) => b.likelihood - a.likelihood)
    .map((test) => ({ id: test.id, file: test.file, line: test.line }));
};
