import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../../package.json';
import { loadSuite } from '../../src/bench/suite/suite-file';
import { savedCalls } from '../../src/check/saved-calls';
import { KINDS } from '../../src/kinds';
import { ChatReply } from '../../src/predict/chat';
import { foretrace } from '../support/cli';
import { acceptedFor } from '../../src/review/behaviour/accepted-file';
import { workspace } from '../support/workspace';
import { fixture } from './support';

const text = (file: string): string => readFileSync(file, 'utf8');

/** The released files that are not results. Each gives what it found. */
const OTHERS: Record<string, (file: string) => unknown[]> = {
  'suite-1.jsonl': (file) => loadSuite(file).cases,
  'cached-reply-1.json': (file) => [ChatReply.parse(JSON.parse(text(file)).reply)],
  'accepted-1.json': (file) =>
    acceptedFor(workspace({ '.foretrace/accepted.json': text(file) }), 'a'),
  'calls-1.json'(file) {
    const [call] = JSON.parse(text(file)).calls;
    return savedCalls(workspace({ '.foretrace/calls.json': text(file) }), call.file, call.function);
  },
};
const RESULTS = readdirSync(fixture('')).filter((name) => !(name in OTHERS));

test.each(Object.keys(OTHERS))('%s opens', (name) => {
  expect(OTHERS[name]!(fixture(name))).not.toEqual([]);
});

test.each(RESULTS)('%s opens, loses no field, and is saved in every form', async (name) => {
  const cwd = workspace({});
  const outs = ['a.json', 'a.txt', 'a.md', 'a.html'].flatMap((file) => ['--out', file]);
  const { code, stdout } = await foretrace(['show', fixture(name), ...outs], { cwd });
  const saved = (extension: string): string => text(path.join(cwd, `a.${extension}`));
  expect(code).toBe(0);
  expect(saved('txt')).toBe(stdout);
  expect(saved('md')).toMatch(/^#+ [^]*\| -/);
  expect(saved('html')).toContain('<script id="view"');
  expect(JSON.parse(saved('json'))).toMatchObject(
    path.extname(name) ? JSON.parse(text(fixture(name))) : { cases: 2, failedCases: 0 },
  );
});

test('each kind of result has a viewer for its file', () => {
  const patterns = manifest.contributes.customEditors.map(
    ({ selector }) => selector[0]!.filenamePattern,
  );
  expect(patterns).toEqual(
    KINDS.map((kind) => ('files' in kind ? kind.files[0] : `*${kind.extension}`)),
  );
});
