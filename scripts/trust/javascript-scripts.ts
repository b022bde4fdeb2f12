/**
 * Runs the command-line programs of real packages as scripts, with every pass. Each must end and
 * print as under plain Node.
 *
 *   npm run build && npx tsx scripts/trust/javascript-scripts.ts [NODE_MAJOR]
 */
import { spawnSync } from 'node:child_process';
import { cpSync, realpathSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { check } from '../../src/check/check';
import { withScratchFolder } from '../../src/host/scratch';
import { nodeOf, npmPackages } from '../tools/nodes';

const SCRIPTS: [wanted: string, file: string, args: string[], stdin?: string][] = [
  ['semver@7.7.2', 'bin/semver.js', ['-r', '^1.2', '1.10.0', '1.2.3', '2.0.0']],
  ['js-yaml@4.1.0', 'bin/js-yaml.js', [], 'a: [1, two]\nb: { c: null }\n'],
  ['json5@2.2.3', 'lib/cli.js', ['--space', '2'], '{ open: [1, 2'],
  ['marked@15.0.12', 'bin/marked.js', ['--gfm'], '# Title\n\n- *one*\n- two\n'],
  ['cowsay@1.6.0', 'cli.js', ['-f', 'tux'], 'Hello'],
  ['nanoid@5.1.5', 'bin/nanoid.js', ['--help']],
];

const node = process.argv[2] ? nodeOf(process.argv[2]) : process.execPath;
const installed = path.join(npmPackages(...SCRIPTS.map(([wanted]) => wanted)), 'node_modules');

void withScratchFolder(async (scratch) => {
  symlinkSync(installed, path.join(scratch, 'node_modules'), 'junction');
  for (const [wanted, name, args, stdin] of SCRIPTS) {
    // Outside node_modules, the package is the project.
    const cwd = path.join(realpathSync(scratch), wanted);
    cpSync(path.join(installed, wanted.split('@')[0]!), cwd, { recursive: true });
    const file = path.join(cwd, name);
    const plain = spawnSync(node, [file, ...args], { cwd, input: stdin, encoding: 'utf8' });
    const spec = { file, script: true, args, stdin, runtimes: { javascript: node } };
    const { actual } = await check(spec, [], { explain: true, timeoutSeconds: 300 });
    const { outcome, output, trace, notMeasured } = actual;
    const exits = outcome?.kind === 'raised' && outcome.exception === 'process.exit';
    const status = exits ? Number(outcome.message) : outcome?.kind === 'returned' ? 0 : 1;
    const same = status === plain.status && output?.stdout === plain.stdout;
    if (!same) process.exitCode = 1;
    const found = {
      status,
      printed: output?.stdout.length,
      steps: trace?.projectSteps,
      notMeasured,
    };
    console.log(wanted, same ? 'same' : 'DIFFERS', JSON.stringify(found));
  }
});
