import { execSync } from 'node:child_process';
import { cpSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { workspace } from '../support/workspace';
import { restoreCertificates } from '../../scripts/tools/certificates';

restoreCertificates();

const ROOT = path.join(__dirname, '../..');

const PROGRAM = `
  import { check, InputError, review, type Run } from 'foretrace';

  async function main(): Promise<void> {
    const spec = { file: 'double.js', call: 'double(n)', setup: 'const n = 4' };
    const run: Run = await check(spec, { models: ['baseline'], only: ['trace'] });
    const exact: boolean | null = run.predictions[0].scores.traceExact;
    const change = { file: 'double.js', newText: 'const double = (n) => n * n;' };
    const { verdict } = await review({ ...change, calls: [{ call: 'double(2)' }] });
    // @ts-expect-error: there is no such measurement.
    const error: unknown = await check(spec, { only: ['speed'] }).catch((thrown) => thrown);
    console.log(run.actual.trace?.lines.join(), exact, verdict, error instanceof InputError && error.code);
  }
  void main();
`;

test('a TypeScript program that installs the packed file type-checks, and runs as either kind of module', () => {
  // Packing builds anew, which must not happen under the other tests.
  const copy = workspace({});
  const isSource = (file: string) =>
    !/^(node_modules|dist|test|\.git|\.\w+_cache)$/.test(path.relative(ROOT, file));
  cpSync(ROOT, copy, { recursive: true, filter: isSource });
  symlinkSync(path.join(ROOT, 'node_modules'), path.join(copy, 'node_modules'), 'junction');
  const dir = workspace({
    'package.json': '{}',
    'double.js': 'function double(n) {\n  return n * 2;\n}\n',
    'main.mts': PROGRAM,
    'main.cts': PROGRAM,
  });
  const run = (command: string, cwd = dir) =>
    execSync(command, { cwd, encoding: 'utf8', stdio: 'pipe' });
  const packed = run('npm pack --silent', copy).trim().split('\n').at(-1)!;
  run(`npm install --prefer-offline --no-audit --no-fund "${path.join(copy, packed)}"`);
  const tsc = `node "${require.resolve('typescript/bin/tsc')}"`;
  expect(run(`${tsc} --strict --module nodenext --target es2022 main.mts main.cts || exit 0`)).toBe(
    '',
  );
  for (const program of ['main.mjs', 'main.cjs'])
    expect(run(`node ${program}`)).toBe('2 true behaviour-changed bad-option\n');
}, 300_000);
