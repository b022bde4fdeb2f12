/**
 * Runs the conformance set through the built command line, and prints the table of
 * docs/runtimes.md: `npm run conformance -- [--edges] [--jobs N] [FAMILY[@VERSION]…]`.
 */
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { setCertificatesAside } from '../tools/certificates';
import { javascriptTargets } from './javascript';
import { pythonTargets } from './python';
import type { ConformanceTarget } from './target';

type Result = Awaited<ReturnType<ConformanceTarget['run']>>;

const { values: flags, positionals: names } = parseArgs({
  allowPositionals: true,
  options: { edges: { type: 'boolean' }, jobs: { type: 'string' }, child: { type: 'boolean' } },
});

const all = [...pythonTargets, ...javascriptTargets];
const isNamed = ({ family, version }: ConformanceTarget, name: string): boolean =>
  [family, `${family}@${version}`].some((own) => own.toLowerCase() === name.toLowerCase());

/** Each target gets a process, since installing and running block it. */
async function resultOf({ family, version }: ConformanceTarget): Promise<Result> {
  const child = fork(__filename, ['--child', `${family}@${version}`], { stdio: [0, 2, 2, 'ipc'] });
  let result: Result = { exactVersion: '', cases: 0, failures: ['It could not be run.'] };
  child.on('message', (sent: Result) => (result = sent));
  await once(child, 'close');
  const { exactVersion, failures } = result;
  const summary = `${family} ${exactVersion || version}: ${failures.length} wrong`;
  console.error([summary, ...failures].join('\n  '));
  return result;
}

async function main(): Promise<void> {
  const unknown = names.find((name) => !all.some((target) => isNamed(target, name)));
  if (unknown !== undefined) {
    const known = all.map(({ family, version }) => `${family}@${version}`).join(', ');
    console.error(`There is no target ${unknown}. Name a family, or one of ${known}.`);
    process.exit(2);
  }
  const targets = all
    .filter((target) => names.length === 0 || names.some((name) => isNamed(target, name)))
    .filter(({ edge }) => edge || !flags.edges);
  setCertificatesAside();
  if (flags.child) return void process.send!(await targets[0]!.run());
  const [waiting, results] = [[...targets], new Map<ConformanceTarget, Result>()];
  const work = async (): Promise<void> => {
    for (let next; (next = waiting.shift());) results.set(next, await resultOf(next));
  };
  await Promise.all(Array.from({ length: Number(flags.jobs) || availableParallelism() }, work));

  console.log('| Runtime or runner | Version | Cases | Result | In CI |\n|---|---|--:|---|---|');
  for (const target of targets) {
    const { exactVersion, cases, failures } = results.get(target)!;
    const verdict = failures.length === 0 ? 'all right' : `**${failures.length} wrong**`;
    const cells = [target.family, exactVersion || target.version, cases, verdict];
    console.log(`| ${cells.join(' | ')} | ${target.edge ? 'yes' : ''} |`);
    if (failures.length > 0) process.exitCode = 1;
  }
}

void main();
