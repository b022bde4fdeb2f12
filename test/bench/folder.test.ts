import fs, { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { syncBuiltinESMExports } from 'node:module';
import { parse } from 'csv-parse/sync';
import { expect, onTestFinished, test, vi } from 'vitest';
import { summarise } from '../../src/bench/figures/summary';
import { byName } from '../../src/bench/folder/contestants';
import { Folder } from '../../src/bench/folder/folder';
import { lockFolder } from '../../src/bench/folder/lock';
import { mergeFolders } from '../../src/bench/folder/merge';
import type { Contestant, Plan } from '../../src/bench/folder/plan';
import { BENCHMARK } from '../../src/bench/kind';
import { terminalText } from '../../src/results/forms';
import { writeReports } from '../../src/bench/report/write';
import { foretrace } from '../support/cli';
import { pretend } from '../support/platform';
import { workspace } from '../support/workspace';

/** A copy of a finished benchmark, with a change to the text of its files. */
function copied(change: (text: string, name: string) => string = (text) => text): string {
  const dir = path.join(workspace({}), 'out');
  cpSync(path.join(__dirname, '../fixtures/formats/bench-1'), dir, { recursive: true });
  for (const name of readdirSync(dir)) {
    const file = path.join(dir, name);
    writeFileSync(file, change(readFileSync(file, 'utf8'), name));
  }
  return dir;
}

function opened(dir: string): Folder {
  const folder = Folder.read(dir);
  onTestFinished(() => folder.close());
  return folder;
}

function linkTo(dir: string): string {
  const link = path.join(workspace({}), 'link');
  symlinkSync(dir, link, 'junction');
  return link;
}

test('a folder that Git checked out with CRLF reads the same', async () => {
  const windows = copied((text) => text.replaceAll('\n', '\r\n'));
  expect(await summarise(opened(windows))).toEqual(await summarise(opened(copied())));
});

test('a damaged measurement judges no model', async () => {
  const dir = copied((text) => text.replace(/"pathIndexes":\[\d+/, '"pathIndexes":[999'));
  expect(await summarise(opened(dir))).toMatchObject({
    failures: [{ problem: expect.stringContaining('damaged') }],
    models: [{ counts: { wanted: 1 } }, {}],
  });
});

test('hostile text stays text in the tables, the page and the terminal', async () => {
  const hostile = '=cmd|x;@y\u001b]0;z\u0007\u202e</script><script>alert(1)</script><main';
  const json = JSON.stringify(hostile);
  const dir = copied((text) =>
    text
      .replace(/"(topic|task|call|version|error)":(null|"(?:[^"\\]|\\.)*")/g, `"$1":${json}`)
      .replace(/"suite":\{"name":"[^"]*"/, `"suite":{"name":${json}`)
      .replace('"cases":[[', `"cases":[[9,${json}],[`),
  );
  const summary = await writeReports(opened(dir));
  const read = (name: string) => readFileSync(path.join(dir, name), 'utf8');
  const terminal = await terminalText(BENCHMARK, { summary }, { colour: false, width: 200 });
  for (const text of [terminal, read('results.csv'), read('figures.csv')]) {
    expect(text).toContain('\\u001b]0;z');
    expect(text).not.toMatch(/[^\P{Cc}\r\n]|\u202e/u);
  }
  for (const table of ['results.csv', 'figures.csv']) {
    const cells = parse(read(table), { bom: true }).flat();
    expect(cells.filter((cell) => /(^|;)[=@]/.test(cell))).toEqual([]);
  }
  expect(read('report.html')).toContain('alert(1)');
  expect(read('report.html')).not.toContain('<script>alert');
});

test('folders that asked about one case in two ways are not merged', async () => {
  const other = copied((text) => text.replace('"question":"', '"question":"x'));
  const out = path.join(workspace({}), 'all');
  await expect(mergeFolders([copied(), other], out)).rejects.toThrow("one's answers would be lost");
  (await mergeFolders([copied(), copied()], out)).close();
  expect(opened(out).plan.cases).toHaveLength(2);
});

/** Opens a copy of 0.1.0's folder for a model of its contestant's name, and counts that model's answers. */
async function answersFor(dir: string, known: Partial<Contestant>, cases?: Plan['cases']) {
  const { plan } = opened(dir);
  const contestant = { ...byName(plan.contestants[0]!), ...known };
  const folder = await Folder.write(dir, {
    ...plan,
    cases: cases ?? plan.cases,
    contestants: [contestant],
  });
  const { models } = await summarise(folder).finally(() => folder.close());
  return models[0]!.counts.answered;
}

test("0.1.0's answers go to the first model that could have given them, and to no other", async () => {
  const dir = copied();
  expect(await answersFor(dir, { identity: 'a, high', reasoningEffort: 'high' })).toBe(0);
  expect(await answersFor(dir, { identity: 'a' })).toBe(2);
  expect(await answersFor(dir, { identity: 'b' })).toBe(0);
  expect(await answersFor(dir, { identity: 'a' })).toBe(2);
});

test("merge joins one model's shards from two machines, and keeps two endpoints apart", async () => {
  const merged = async (...known: Partial<Contestant>[]) => {
    const dirs = [copied(), copied()];
    for (const [at, dir] of dirs.entries())
      await answersFor(dir, known[at]!, [opened(dir).plan.cases[at]!]);
    const folder = await mergeFolders(dirs, path.join(workspace({}), 'all'));
    const { models } = await summarise(folder).finally(() => folder.close());
    return models.slice(0, -1).map(({ model, counts }) => [model, counts.answered]);
  };
  expect(await merged({ identity: 'a file here' }, { identity: 'there' })).toEqual([
    ['scripted', 2],
  ]);
  expect(await merged({ identity: 'a', address: 'A' }, { identity: 'b', address: 'B' })).toEqual([
    ['scripted (A)', 1],
    ['scripted (B)', 1],
  ]);
});

test('a folder is locked under any spelling of its path', async () => {
  const dir = workspace({});
  const unlock = await lockFolder(dir);
  await expect(lockFolder(linkTo(dir))).rejects.toThrow('Another benchmark');
  unlock();
  expect(readdirSync(dir)).toEqual([]);
});

test('on Windows, a table that is open in a spreadsheet costs neither the page nor the old table', async () => {
  const dir = copied();
  writeFileSync(path.join(dir, 'results.csv'), 'old');
  const rename = fs.renameSync;
  const spy = vi.spyOn(fs, 'renameSync').mockImplementation((from, to) => {
    if (!String(to).endsWith('results.csv')) return rename(from, to);
    throw Object.assign(new Error('EBUSY'), { code: 'EBUSY', syscall: 'rename' });
  });
  syncBuiltinESMExports();
  onTestFinished(() => (spy.mockRestore(), syncBuiltinESMExports()));
  pretend('win32');
  await expect(writeReports(opened(dir))).rejects.toThrow('Close the program that has it open');
  expect(readFileSync(path.join(dir, 'results.csv'), 'utf8')).toBe('old');
  expect(readdirSync(dir).filter((name) => /^report|^summary|tmp$/.test(name))).toEqual([
    'report.html',
    'summary.json',
  ]);
});

test('score never writes over what it reads, under any spelling of its path', async () => {
  const dir = copied();
  writeFileSync(path.join(dir, 'mine.csv'), 'Task,Predicted,Actual\na,[1],[1]\n');
  const link = linkTo(dir);
  const results = await Promise.all([
    foretrace(['score', path.join(dir, 'mine.csv'), '--out', path.join(link, 'mine.csv')]),
    foretrace(['score', dir, '--out', path.join(link, 'bench.json')]),
  ]);
  const refused = { code: 2, stderr: expect.stringContaining('--out would replace') };
  expect(results).toMatchObject([refused, refused]);
});
