/**
 * Runs 100 random tests of each of three real projects, one at a time as `--test` does. Each must
 * end as under pytest, and what coverage.py saw run must be in the trace or be declared unseen.
 * `npx tsx scripts/trust/python-sample.ts [NAME…]`, or `--folder DIR --python PATH` for another.
 */
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { InputError } from '../../src/core/errors';
import type { Run } from '../../src/core/run';
import { placeOf } from '../../src/core/step';
import { check } from '../../src/check/check';
import { pythonWith } from '../tools/environments';
import { chosenProjects, drawn, testsWanted, type Project } from './python-drawn';
import { SCRIPTS, sourceOf } from './python-tools';

/** Each project, with what its tests need. */
const PROJECTS = {
  'starlette==0.47.3': ['starlette[full]==0.47.3', 'anyio==4.10.0', 'trio==0.30.0'],
  'attrs==25.3.0': ['attrs==25.3.0', 'cloudpickle', 'hypothesis==6.138.0', 'pympler'],
  'structlog==25.4.0': [
    'structlog==25.4.0',
    'freezegun',
    'pretend',
    'pytest-asyncio<2',
    'simplejson',
  ],
};
const TOOLS = ['coverage>=7.10,<8', 'pytest>=8.4,<9'];

interface Said {
  id: string;
  ending?: string;
  lines?: [file: string, line: number][];
}

function askPytest({ root, python }: Project, job: 'list' | 'run', ids: string[] = []): Said[] {
  const dir = mkdtempSync(path.join(tmpdir(), 'foretrace-trust-'));
  const out = path.join(dir, 'said.jsonl');
  writeFileSync(out, '');
  const env = {
    ...process.env,
    PYTHONHASHSEED: '0',
    PYTHONDONTWRITEBYTECODE: '1',
    HYPOTHESIS_STORAGE_DIRECTORY: dir,
    PYTHONPATH: [root, path.join(root, 'src')].join(path.delimiter),
  };
  const script = path.join(SCRIPTS, 'sample.py');
  spawnSync(python, [script, job, out, ...ids], { cwd: root, env, stdio: 'ignore' });
  const lines = readFileSync(out, 'utf8').split('\n').filter(Boolean);
  rmSync(dir, { recursive: true });
  return lines.map((line) => JSON.parse(line) as Said);
}

const fileOf = (id: string): string => id.split('::')[0]!;

/** How the test ended under Foretrace, in pytest's words. */
async function traced({ root, python }: Project, test: string): Promise<[string, Run?]> {
  const spec = { root, file: path.join(root, fileOf(test)), test, runtimes: { python } };
  try {
    const options = { only: ['trace'], timeoutSeconds: 120, maxSteps: 1000 } as const;
    let run = await check(spec, [], options);
    if (run.notes.some(({ code }) => code === 'not-cross-checked'))
      run = await check(spec, [], { ...options, crossCheck: true });
    const { outcome } = run.actual;
    return [outcome?.test?.replace('error', 'failed') ?? outcome?.kind ?? 'no outcome', run];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return [error.message.startsWith(`${test} was skipped`) ? 'skipped' : error.message];
  }
}

function fateOf({ actual, sources }: Run, file: string, line: number) {
  if (actual.trace === null) return 'declared';
  const source = sources.findIndex((each) => each.file === file);
  const { hits = [], unseen = [] } = actual.trace;
  if (source >= 0 && hits.some(({ place }) => place === placeOf(source, line))) return 'traced';
  const isDeclared = unseen.some(
    ({ file: named, lines }) =>
      named === file && (!lines || (lines[0] <= line && line <= lines[1])),
  );
  return isDeclared ? 'declared' : 'missing';
}

async function sample(project: Project): Promise<string[]> {
  const all = askPytest(project, 'list').map(({ id }) => id);
  if (all.length === 0) throw new Error(`pytest collects no test in ${project.root}.`);
  const ids = drawn(all.sort()).slice(0, testsWanted(100));
  const counts = { skipped: 0, alike: 0, traced: 0, declared: 0, missing: 0 };
  const misses: string[] = [];
  for (const file of new Set(ids.map(fileOf))) {
    const inFile = ids.filter((id) => fileOf(id) === file);
    const said = askPytest(project, 'run', inFile);
    for (const id of inFile) {
      const told = misses.length;
      const own = Object.assign({}, ...said.filter((each) => each.id === id)) as Said;
      const [ending, run] = await traced(project, id);
      if (own.ending === 'skipped') counts.skipped++;
      if (ending === own.ending) counts.alike++;
      else misses.push(`${id}: ${own.ending} under pytest, and here ${ending}`);
      if (own.lines === undefined) misses.push(`${id}: coverage.py gave nothing`);
      for (const [name, line] of (run && own.lines) ?? []) {
        const fate = fateOf(run!, name, line);
        counts[fate]++;
        if (fate === 'missing') misses.push(`${id}: ${name}:${line} is missing`);
      }
      for (const line of [id, ...misses.slice(told)]) console.error(line);
    }
  }
  const { skipped, alike, traced: seen, declared, missing } = counts;
  const cells = [ids.length, skipped, alike, seen + declared + missing, seen, declared, missing];
  console.log(`| ${project.name} | ${cells.map((n) => n.toLocaleString('en')).join(' | ')} |`);
  return misses;
}

const install = (requirement: string, needs: string[]): Omit<Project, 'name'> => ({
  python: pythonWith([...TOOLS, ...needs]),
  root: sourceOf(requirement),
});

async function main(): Promise<void> {
  // Hypothesis then draws the same examples each time, and sets no deadline.
  process.env.CI = 'true';
  console.log(
    '| Project | Tests | Skipped | End alike | Statements | Traced | Declared | Missing |',
  );
  console.log('|---|--:|--:|--:|--:|--:|--:|--:|');
  const misses: string[] = [];
  for (const project of chosenProjects(PROJECTS, install)) misses.push(...(await sample(project)));
  console.log(['', ...misses].join('\n'));
  if (misses.length > 0) process.exitCode = 1;
}

void main();
