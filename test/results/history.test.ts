import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { BENCHMARK } from '../../src/bench/kind';
import { RUN } from '../../src/check/kind';
import { readRun } from '../../src/check/run-file';
import { InputError } from '../../src/core/errors';
import { KINDS } from '../../src/kinds';
import { History } from '../../src/results/history';
import { workspace } from '../support/workspace';
import { fixture, storeAsFirstRelease } from './support';

const run = readRun(fixture('run-1.ftrace'));
const idsIn = async (history: History) => (await history.list(KINDS)).map(({ id }) => id);

function firstRelease(): { dir: string; history: History } {
  const dir = workspace({});
  storeAsFirstRelease(dir);
  return { dir, history: new History(dir) };
}

test("two windows that share a history lose none of each other's runs", async () => {
  const dir = workspace({ 'runs/stray.json': '{' });
  const [one, other] = [new History(dir), new History(dir)];
  one.keep(RUN, { ...run, id: 'a', createdAt: '2026-01-01' });
  const file = other.keep(RUN, { ...run, id: '../b', createdAt: '2026-01-02' });
  expect(await idsIn(one)).toEqual(['___b', 'a']);
  expect(readRun(file).sources).toEqual(run.sources);
  await other.remove((await other.list(KINDS))[1]!);
  expect(await idsIn(one)).toEqual(['___b']);
});

test('the oldest are dropped past the limit', async () => {
  const history = new History(workspace({}));
  for (const id of ['a', 'b', 'c']) {
    history.keep({ ...RUN, mostKept: 2 }, { ...run, id, createdAt: id });
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  expect(await idsIn(history)).toEqual(['c', 'b']);
});

test('all that 0.1.0 kept is listed, and is read for that only once', async () => {
  const { history } = firstRelease();
  const describe = vi.fn(RUN.describe);
  const kinds = KINDS.map((kind) => (kind === RUN ? { ...RUN, describe } : kind));
  const entries = await history.list(kinds);
  expect(entries.map(({ kind, icon }) => `${kind.name} ${icon}`).sort()).toEqual([
    'benchmark graph',
    'review git-compare',
    'run telescope',
    'study beaker',
  ]);
  expect(entries.filter(({ models }) => models.length === 0).map(({ kind }) => kind.name)).toEqual(
    [],
  );
  expect(await history.list(kinds)).toEqual(entries);
  expect(describe).toHaveBeenCalledOnce();
});

test('a run that 0.1.0 kept is replaced, and not listed twice', async () => {
  const { history } = firstRelease();
  history.keep(RUN, { ...run, predictions: [] });
  expect((await history.list([RUN])).map(({ icon }) => icon)).toEqual(['dashboard']);
});

test('deleting every result leaves only the recorded suite', async () => {
  const { dir, history } = firstRelease();
  for (const entry of await history.list(KINDS)) await history.remove(entry);
  const left = readdirSync(dir, { recursive: true, withFileTypes: true });
  expect(left.filter((each) => each.isFile()).map(({ name }) => name)).toEqual(['project.jsonl']);
});

test('a result that was damaged since it was listed says so, and can be deleted', async () => {
  const { history } = firstRelease();
  const [{ file }] = await history.list([RUN]);
  await new Promise((resolve) => setTimeout(resolve, 20));
  writeFileSync(file, '{');
  const [damaged] = await history.list([RUN]);
  expect(damaged.summary).toBe('This run cannot be opened');
  await history.remove(damaged);
  expect(existsSync(file)).toBe(false);
});

test('a benchmark that is being written is not deleted', async () => {
  const { history } = firstRelease();
  const lock = () => Promise.reject(new InputError('in-use', 'It is in use.'));
  const [entry] = await history.list([{ ...BENCHMARK, lock }]);
  await expect(history.remove(entry)).rejects.toMatchObject({ code: 'in-use' });
  expect(existsSync(path.join(path.dirname(entry.file), 'answers.jsonl'))).toBe(true);
});
