/**
 * Runs five real packages' test suites untraced, traced, and under coverage.py. Each test must end
 * alike, and the statements seen must agree: `npx tsx scripts/trust/python-packages.ts [NAME…]`.
 */
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Run } from '../../src/core/run';
import { placeOf } from '../../src/core/step';
import { check } from '../../src/check/check';
import { PACKAGES, SCRIPTS, sourceOf, trustPython } from './python-tools';

const SUITE = path.join(SCRIPTS, 'suite.py');

type Endings = Record<string, string>;
interface Coverage {
  files: Record<string, { executed_lines: number[]; missing_lines: number[] }>;
}

const readJson = <Shape>(file: string): Shape => JSON.parse(readFileSync(file, 'utf8')) as Shape;

function runSuite<Shape>(root: string, how: 'plain' | 'covered', out: string): Shape {
  const PYTHONPATH = [root, path.join(root, 'src')].join(path.delimiter);
  const env = { ...process.env, PYTHONPATH, PYTHONHASHSEED: '0', PYTHONDONTWRITEBYTECODE: '1' };
  spawnSync(trustPython(), [SUITE, how, out], { cwd: root, env, stdio: 'ignore' });
  return readJson<Shape>(out);
}

function traceSuite(root: string, name: string, out: string): Promise<Run> {
  const places = ['src', '.'].map((dir) => path.join(root, dir, name));
  const spec = {
    root,
    file: path.join(places.find(existsSync)!, '__init__.py'),
    // With no set-up, which would add names to a package whose tests look at them.
    call: `__import__('runpy').run_path(${JSON.stringify(SUITE)})['run'](${JSON.stringify(out)})`,
    runtimes: { python: trustPython() },
  };
  return check(spec, [], { only: ['trace'], timeoutSeconds: 1800, maxSteps: 1000 });
}

/** Compares each line that both tools count as one statement inside a function. */
function compareStatements(run: Run, coverage: Coverage): { alike: number; differing: string[] } {
  const ran = new Set(run.actual.trace!.hits.map(({ place }) => place));
  const differing: string[] = [];
  let alike = 0;
  run.sources.forEach(({ file, text, outline }, source) => {
    const { executed_lines: executed = [], missing_lines: missing = [] } =
      coverage.files[file] ?? {};
    const [covered, counted] = [new Set(executed), new Set([...executed, ...missing])];
    const inFunctions = outline.statements.filter(({ owner }) => owner !== null);
    for (const line of new Set(inFunctions.map((statement) => statement.line))) {
      if (!counted.has(line) && file in coverage.files) continue;
      const seen = ran.has(placeOf(source, line));
      if (seen === covered.has(line)) alike++;
      else {
        const only = seen ? 'Foretrace' : 'coverage.py';
        differing.push(`${file}:${line}, only ${only}: ${text.split('\n')[line - 1]!.trim()}`);
      }
    }
  });
  const traced = new Set(run.sources.map(({ file }) => file));
  for (const [file, { executed_lines: executed }] of Object.entries(coverage.files)) {
    // Jinja gives its compiled templates the names of their files.
    if (!traced.has(file) && file.endsWith('.py'))
      differing.push(...executed.map((n) => `${file}:${n}, only coverage.py`));
  }
  return { alike, differing };
}

async function main(): Promise<void> {
  const names = process.argv.slice(2);
  const dir = mkdtempSync(path.join(tmpdir(), 'foretrace-trust-'));
  const misses: string[] = [];
  console.log('| Package | Tests | End alike | Steps | Statements | Agree with coverage.py |');
  console.log('|---|--:|--:|--:|--:|--:|');
  for (const requirement of PACKAGES) {
    const name = requirement.split('==')[0]!;
    if (names.length > 0 && !names.includes(name)) continue;
    const [root, out] = [sourceOf(requirement), (what: string) => path.join(dir, name + what)];
    const plain = runSuite<Endings>(root, 'plain', out('plain'));
    const run = await traceSuite(root, name, out('traced'));
    const traced = readJson<Endings>(out('traced'));
    const tests = Object.keys(plain).filter((test) => plain[test] !== 'skipped');
    const changed = tests.filter((test) => plain[test] !== traced[test]);
    const coverage = runSuite<Coverage>(root, 'covered', out('covered'));
    const { alike, differing } = compareStatements(run, coverage);
    const counts = [tests.length, tests.length - changed.length, run.actual.trace!.projectSteps];
    const cells = [...counts, alike + differing.length, alike].map((n) => n.toLocaleString('en'));
    console.log(`| ${requirement.replace('==', ' ')} | ${cells.join(' | ')} |`);
    misses.push(...changed.map((test) => `${test}: ${plain[test]}, and traced ${traced[test]}`));
    misses.push(...differing);
    if (changed.length > 0) process.exitCode = 1;
  }
  rmSync(dir, { recursive: true });
  console.log(['', ...misses].join('\n'));
}

void main();
