/**
 * Checks that scripts are judged fairly: npx tsx scripts/trust/script-judging.ts FILE.py…
 * It runs each file, so read them first. CPython's own lines and output, given as a reply, must
 * never be wrong. The same output with one line changed must never be right.
 */
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { predict } from '../../src/api';
import { check } from '../../src/check/check';
import { isAboutTheCall } from '../../src/core/errors';
import { countsOf } from '../../src/core/lists';
import type { Run } from '../../src/core/run';
import { withScratchFolder } from '../../src/host/scratch';

const TIMEOUT_SECONDS = 10;

/** Null unless it exits with 0. */
function plainRun(file: string, folder: string): { trace: number[]; stdout: string } | null {
  const out = path.join(folder, 'lines.json');
  const args = ['-B', path.join(__dirname, 'python/script_lines.py'), file, out];
  const options = {
    cwd: folder,
    input: '',
    timeout: TIMEOUT_SECONDS * 1000,
    encoding: 'utf8',
  } as const;
  const { status, stdout } = spawnSync('python3', args, options);
  return status === 0 ? { trace: JSON.parse(readFileSync(out, 'utf8')) as number[], stdout } : null;
}

async function verdictsOn(run: Run, truth: { trace: number[]; stdout: string }): Promise<string[]> {
  const replies = [truth, { stdout: `${truth.stdout.trimEnd().split('\n', 49).join('\n')}!` }];
  const models = replies.map((each, at) => ({ model: `${at}`, reply: JSON.stringify(each) }));
  const [right, spoiled] = (await predict(run, { models })).predictions.map(
    (each) => each.judgement!,
  );
  return [
    `true trace: ${right!.trace?.verdict ?? 'not measured'}`,
    `true output: ${right!.stdout.verdict}`,
    `changed output: ${spoiled!.stdout.verdict}`,
  ];
}

async function main(files: string[]): Promise<void> {
  const all: string[] = [];
  for (const file of files.map((each) => path.resolve(each))) {
    const verdicts = await withScratchFolder(async (cwd) => {
      const truth = plainRun(file, cwd);
      if (truth === null) return ['left out: it fails or is slow under plain Python'];
      const options = {
        only: ['trace'] as const,
        crossCheck: true,
        checkpoints: false,
        timeoutSeconds: 6 * TIMEOUT_SECONDS,
      };
      return verdictsOn(await check({ file, script: true, cwd }, [], options), truth);
    }).catch((error: unknown) => {
      if (isAboutTheCall(error)) return [`refused: ${error.code}`];
      throw error;
    });
    if (verdicts.some((each) => /^true .*wrong|^changed .*right|^refused/.test(each)))
      console.log(file, verdicts);
    all.push(...verdicts);
  }
  for (const [verdict, count] of [...countsOf(all)].sort()) console.log(count, verdict);
}

void main(process.argv.slice(2));
