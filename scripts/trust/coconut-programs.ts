/**
 * Runs CoCoNUT's advanced programs under plain Python and traced, and compares how they end and
 * what they print. `npx tsx scripts/trust/coconut-programs.ts REPOSITORY [TOPIC…] [--python PATH]`
 */
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { specOfCase } from '../../src/bench/runner/case-spec';
import { orProblem } from '../../src/bench/runner/measure';
import type { Case } from '../../src/bench/suite/case';
import { coconutPrograms } from '../../src/bench/suite/coconut-programs';
import { check } from '../../src/check/check';
import { countsOf } from '../../src/core/lists';
import { devPython } from '../tools/python';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { python: { type: 'string' }, timeout: { type: 'string', default: '15' } },
});
const [repository, ...topics] = positionals;
const [python, timeoutSeconds] = [flags.python ?? devPython(), Number(flags.timeout)];
const scratch = mkdtempSync(path.join(tmpdir(), 'foretrace-trust-'));
// Five programs draw with turtle, and are to open no window.
delete process.env.DISPLAY;

/** `ending` is "returned", "timeout" or an exception's name. */
interface Ran {
  ending: string;
  /** Null if Foretrace refused the program. */
  stdout: string | null;
}

function plainRun({ setup, source }: Case): Ran {
  writeFileSync(path.join(scratch, 'program.py'), [setup, source].filter(Boolean).join('\n'));
  const { status, stdout, stderr } = spawnSync(python, ['-B', 'program.py'], {
    cwd: scratch,
    env: { ...process.env, PYTHONHASHSEED: '0' },
    input: '',
    encoding: 'utf8',
    timeout: timeoutSeconds * 1000,
  });
  const raised = [...stderr.matchAll(/^[\w.]*?(\w+)(?::|$)/gm)].at(-1)?.[1] ?? 'SystemExit';
  return { ending: status === null ? 'timeout' : status === 0 ? 'returned' : raised, stdout };
}

async function tracedRun(each: Case): Promise<Ran & { chance?: boolean; steps?: number }> {
  const spec = specOfCase(each, { dir: scratch, scratch, runtimes: { python } });
  const options = { only: ['trace' as const], crossCheck: false, checkpoints: false };
  const run = await orProblem(check(spec, [], { ...options, timeoutSeconds }));
  if (typeof run === 'string')
    return { ending: /no module named/.test(run) ? 'ModuleNotFoundError' : run, stdout: null };
  const { outcome, output, chance, trace } = run.actual;
  return {
    ending: outcome?.kind === 'raised' ? outcome.exception : (outcome?.kind ?? 'no outcome'),
    stdout: output?.stdout ?? '',
    chance: chance?.sources.some((source) => source === 'clock' || source === 'random'),
    steps: trace?.projectSteps,
  };
}

const withoutAddresses = (text: string): string => text.replace(/ at 0x\w+/g, '');
const sorted = (text: string): string => [...text].sort().join('');

async function verdictOn(each: Case): Promise<string> {
  const [plain, traced] = [plainRun(each), await tracedRun(each)];
  if (plain.ending !== traced.ending) return `ENDS OTHERWISE: ${plain.ending}, ${traced.ending}`;
  if (traced.stdout === null) return `refused, as it ends in ${plain.ending}`;
  if (!traced.steps) return 'NO STEPS';
  if (plain.ending === 'timeout') return 'neither ends';
  const [one, other] = [withoutAddresses(plain.stdout!), withoutAddresses(traced.stdout)];
  if (plain.stdout === traced.stdout) return `alike (${plain.ending})`;
  if (one === other) return 'alike but for an address';
  if (traced.chance) return 'ends alike, and prints by the clock or chance';
  return sorted(one) === sorted(other) ? 'prints in another order' : 'PRINTS OTHERWISE';
}

async function main(): Promise<void> {
  const cases = coconutPrograms(repository!).filter(
    ({ topic }) => topics.length === 0 || topics.includes(topic!),
  );
  const verdicts: string[] = [];
  for (const each of cases) {
    const verdict = await verdictOn(each);
    if (verdict !== 'alike (returned)') console.log(`${each.id}: ${verdict}`);
    verdicts.push(`${each.topic} | ${verdict}`);
  }
  for (const [verdict, count] of countsOf(verdicts.sort()))
    console.log(`| ${verdict} | ${count} |`);
}

void main().finally(() => rmSync(scratch, { recursive: true, force: true }));
