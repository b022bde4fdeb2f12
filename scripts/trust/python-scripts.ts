/**
 * Runs ten real scripts under plain Python and with every figure measured. Each should end and
 * print alike. `npx tsx scripts/trust/python-scripts.ts [NAME…]`
 */
import { execFileSync, spawnSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { checkAndRecord } from '../../src/check/record';
import { formatBytes, formatCount } from '../../src/core/format';
import { pythonWith } from '../tools/environments';

const PACKAGES =
  `docutils==0.21.2 markdown2==2.5.3 mccabe==0.7.0 pycodestyle==2.12.1 pyfiglet==1.0.2
  pyflakes==3.2.0 sqlparse==0.5.3 tabulate==0.9.0`.split(/\s+/);
/** Later steps are only counted, which spares recording their variables. */
const STEPS_KEPT = 5000;
const PROSE = 'A title\n=======\n\nSome *stressed* text.\n\n- one\n- two\n\n'.repeat(20);

/** `plain` is how Python is told to run a file that it cannot be given by name. */
const SCRIPTS: { module: string; args: string[]; stdin?: string; plain?: string[] }[] = [
  { module: 'calendar', args: ['2024'] },
  { module: 'tokenize', args: ['code.py'] },
  { module: 'docutils.__main__', args: ['--report=4', 'prose.txt'] },
  { module: 'markdown2', args: ['prose.txt'] },
  { module: 'mccabe', args: ['code.py'] },
  { module: 'pycodestyle', args: ['--max-line-length=60', 'code.py'] },
  { module: 'pyfiglet.__main__', args: ['Hello'], plain: ['-m', 'pyfiglet'] },
  { module: 'pyflakes.__main__', args: [], stdin: 'import os\nprint(sys.argv)\n' },
  { module: 'sqlparse.__main__', args: ['-r', '-'], stdin: 'select a, b from t where a > 1;' },
  { module: 'tabulate', args: ['-f', 'grid'], stdin: 'spam 42\neggs 451\n'.repeat(50) },
];

const python = pythonWith(PACKAGES);
const cwd = mkdtempSync(path.join(tmpdir(), 'foretrace-trust-'));

function fileOf(module: string): string {
  const find = `import importlib.util as u; print(u.find_spec("${module}").origin)`;
  return execFileSync(python, ['-B', '-c', find], { encoding: 'utf8' }).trim();
}

async function rowOf({ module, args, stdin, plain }: (typeof SCRIPTS)[0]): Promise<string[]> {
  const file = fileOf(module);
  const options = { cwd, input: stdin ?? '', encoding: 'utf8' } as const;
  const { status, stdout } = spawnSync(python, ['-B', ...(plain ?? [file]), ...args], options);
  const spec = { file, script: true, args, stdin, cwd, runtimes: { python } };
  const run = await checkAndRecord(spec, [], {
    explain: true,
    timeoutSeconds: 300,
    maxSteps: STEPS_KEPT,
  });
  const { outcome, output, trace, peakBytes, hotLines, notMeasured, conditions } = run.actual;
  const ownStatus =
    outcome?.kind === 'raised' ? outcome.message : outcome?.kind === 'returned' && 0;
  const isAlike = `${ownStatus}` === `${status}` && stdout !== '' && output?.stdout === stdout;
  const missing = [
    ...Object.entries(notMeasured).map(([figure, reason]) => `${figure}: ${reason}`),
    ...(conditions ? [] : ['conditions']),
    ...(run.recording ? [] : ['variables']),
  ];
  if (!isAlike || missing.length > 0) process.exitCode = 1;
  const [hottest] = hotLines ?? [];
  return [
    module.split('.')[0]!,
    `${status}`,
    isAlike ? 'yes' : '**no**',
    formatCount(trace?.projectSteps ?? 0),
    formatBytes(peakBytes ?? 0),
    hottest ? `\`${path.basename(hottest.file)}:${hottest.line}\`` : '',
    missing.join('; ') || 'none',
  ];
}

async function main(wanted: string[]): Promise<void> {
  writeFileSync(path.join(cwd, 'prose.txt'), PROSE);
  copyFileSync(fileOf('fnmatch'), path.join(cwd, 'code.py'));
  console.log('| Script | Exit status | Alike | Steps | Peak | Hottest line | Missing figures |');
  console.log('|---|--:|---|--:|--:|---|---|');
  for (const each of SCRIPTS) {
    if (wanted.length > 0 && !wanted.includes(each.module.split('.')[0]!)) continue;
    console.log(`| ${(await rowOf(each)).join(' | ')} |`);
  }
}

void main(process.argv.slice(2)).finally(() => rmSync(cwd, { recursive: true }));
