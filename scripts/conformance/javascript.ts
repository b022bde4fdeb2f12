import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Run } from '../../src/core/run';
import type { RunnerName } from '../../src/languages/javascript/probe/runners/test-script';
import { nodeOf, npmPackages } from '../tools/nodes';
import { CASES, filesFor, type Case } from './javascript-cases';
import type { ConformanceTarget } from './target';

const CLI = path.join(__dirname, '../../dist/cli.js');

/** Its own `node_modules` holds a link to each package, so that what a runner caches there is seen. */
function makeProject(root: string, runner: RunnerName, packages: string): void {
  for (const [name, text] of Object.entries(filesFor(runner))) {
    fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    fs.writeFileSync(path.join(root, name), text);
  }
  const [from, to] = [path.join(packages, 'node_modules'), path.join(root, 'node_modules')];
  fs.mkdirSync(to);
  for (const name of fs.readdirSync(from).filter((one) => one === '.bin' || !one.startsWith('.')))
    fs.symlinkSync(path.join(from, name), path.join(to, name), 'junction');
}

/** Each file with its content. Links are not followed. */
const contentsOf = (dir: string): [string, string][] =>
  fs.readdirSync(dir, { withFileTypes: true }).flatMap((entry): [string, string][] => {
    const file = path.join(dir, entry.name);
    if (entry.isDirectory()) return contentsOf(file);
    return entry.isFile() ? [[file, fs.readFileSync(file, 'latin1')]] : [];
  });

/** Runs the project's tests as its author would, which also fills the runner's caches. */
function ownRunFaults(root: string, node: string): string[] {
  const PATH = [path.dirname(node), path.join(root, 'node_modules/.bin'), process.env.PATH];
  const { scripts } = JSON.parse(fs.readFileSync(path.join(root, 'package.json'), 'utf8')) as {
    scripts: { test: string };
  };
  const { stdout, stderr } = spawnSync('sh', ['-c', scripts.test], {
    cwd: root,
    encoding: 'utf8',
    env: { ...process.env, PATH: PATH.join(path.delimiter), NO_COLOR: '1' },
  });
  const said = stdout + stderr;
  const oneFails =
    /\b1 fail(ed|ing)\b|\bfail 1\b/.test(said) && /\b[34] pass|\bpass 3\b/.test(said);
  return oneFails ? [] : [`under the runner alone, all tests but one must pass:\n${said}`];
}

function faultOf(
  root: string,
  node: string,
  { args, steps, outcome, unseen }: Case,
): string | null {
  const flags = ['--only', 'trace', '--scope', 'project', '--node', node, '--json'];
  const { stdout, stderr } = spawnSync(process.execPath, [CLI, 'run', ...args, ...flags], {
    cwd: root,
    encoding: 'utf8',
  });
  if (!stdout.startsWith('{')) return stderr.trim();
  const { actual, question, notes } = JSON.parse(stdout) as Run;
  const ended: Record<string, unknown> = actual.outcome ?? {};
  const found = {
    steps: question?.steps,
    outcome: Object.fromEntries(Object.keys(outcome).map((key) => [key, ended[key]])),
    unseen: actual.trace?.unseen?.map((item) => item.function ?? item.file),
    notes: notes.map(({ code }) => code).filter((code) => code === 'untried-version'),
  };
  const wanted = { steps, outcome, unseen, notes: [] };
  if (isDeepStrictEqual(found, wanted)) return null;
  return `expected ${JSON.stringify(wanted)}, got ${JSON.stringify({ ...found, outcome: ended })}`;
}

function check(runner: RunnerName, node: string, packages: string): string[] {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), 'foretrace-conformance-')));
  try {
    makeProject(root, runner, packages);
    const failures = ownRunFaults(root, node);
    const before = new Map(contentsOf(root));
    for (const round of ['first', 'second']) {
      for (const item of CASES[runner]) {
        const fault = faultOf(root, node, item);
        if (fault !== null) failures.push(`${item.name}, ${round} time: ${fault}`);
      }
    }
    const after = new Map(contentsOf(root));
    const changed = [...new Set([...before.keys(), ...after.keys()])].filter(
      (file) => before.get(file) !== after.get(file),
    );
    return [...failures, ...changed.map((file) => `${path.relative(root, file)} was changed`)];
  } finally {
    fs.rmSync(root, { recursive: true, force: true });
  }
}

const HELPERS: Record<RunnerName, string[]> = {
  'node:test': ['tsx@4'],
  vitest: [],
  jest: ['@babel/preset-typescript@7'],
  mocha: ['tsx@4'],
};

/** Each version comes with the Node that it runs on. */
function targets(
  family: string,
  runner: RunnerName,
  versions: [version: string, node: string][],
): ConformanceTarget[] {
  return versions.map(([version, nodeVersion], at) => ({
    family,
    version,
    edge: at === 0 || at === versions.length - 1,
    run() {
      const node = nodeOf(nodeVersion);
      const isBuiltIn = runner === 'node:test';
      const packages = npmPackages(
        ...(isBuiltIn ? [] : [`${runner}@${version}`]),
        ...HELPERS[runner],
      );
      const printed = isBuiltIn
        ? 'process.versions.node'
        : `require('${runner}/package.json').version`;
      const exactVersion = execFileSync(node, ['-p', printed], { cwd: packages, encoding: 'utf8' });
      return Promise.resolve({
        exactVersion: exactVersion.trim(),
        cases: CASES[runner].length,
        failures: check(runner, node, packages),
      });
    },
  }));
}

export const javascriptTargets: ConformanceTarget[] = [
  ...targets(
    'Node',
    'node:test',
    ['20', '22', '24', '26'].map((node) => [node, node]),
  ),
  ...targets('Vitest', 'vitest', [
    ['1', '20'],
    ['2', '20'],
    ['3.1', '22'],
    ['3.2', '22'],
    ['4', '24'],
    ['5', '26'],
  ]),
  ...targets('Jest', 'jest', [
    ['29', '20'],
    ['30', '26'],
  ]),
  ...targets('Mocha', 'mocha', [
    ['10', '20'],
    ['11', '24'],
    ['12', '26'],
  ]),
];
