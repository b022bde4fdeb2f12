/**
 * `npx tsx scripts/trust/notebooks.ts NOTEBOOK…` runs each notebook in a real Jupyter kernel, shell
 * lines and all. Then it traces some of its cells, and compares how they end and what they print.
 */
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { check } from '../../src/api';
import type { Run } from '../../src/core/run';
import { messageOf } from '../../src/core/errors';
import { seededRandom } from '../../src/core/random';
import { notebookText } from '../../src/languages/python/notebook/cell';
import { readNotebook } from '../../src/languages/python/notebook/format';
import { installOnce } from '../tools/cache';
import { devPython } from '../tools/python';
import { SCRIPTS } from './python-tools';

const CELLS_EACH = 5;
const TOOLS = ['nbclient', 'ipykernel', 'numpy', 'pandas', 'matplotlib'];

interface Given {
  printed: string;
  value: string | null;
  error: string | null;
}

const python = path.join(
  installOnce('python-notebooks', (dir) => {
    execFileSync(devPython(), ['-m', 'venv', dir]);
    execFileSync(path.join(dir, 'bin/python'), ['-m', 'pip', 'install', '-q', ...TOOLS]);
  }),
  'bin/python',
);

function inKernel(file: string): Given[] {
  const env = { ...process.env, PYTHONHASHSEED: '0' };
  const args = [path.join(SCRIPTS, 'kernel_outputs.py'), file];
  return JSON.parse(execFileSync(python, args, { env, maxBuffer: 1e9 }).toString()) as Given[];
}

function difference({ actual: { outcome, output } }: Run, given: Given): string | undefined {
  const shown = (own: unknown, other: unknown): string =>
    `${JSON.stringify(own).slice(0, 150)} against ${JSON.stringify(other).slice(0, 150)}`;
  if (output?.stdout !== given.printed) return `printed ${shown(output?.stdout, given.printed)}`;
  if (outcome?.kind === 'raised' && outcome.exception === given.error) return undefined;
  if (outcome?.kind !== 'returned' || given.error) return `ended ${shown(outcome, given.error)}`;
  const value = given.value ?? 'None';
  // An address differs between processes.
  const isSame = outcome.value === value || outcome.cut || value.includes(' at 0x');
  return isSame ? undefined : `gave ${shown(outcome.value, value)}`;
}

async function main(): Promise<void> {
  for (const file of process.argv.slice(2).map((name) => path.resolve(name))) {
    const given = inKernel(file);
    // As a user would tag the cells that fail on purpose.
    const cells = readNotebook(file).cells.map((cell, at) => ({
      ...cell,
      mayRaise: !!given[at]!.error,
    }));
    const random = seededRandom(path.basename(file));
    const drawn = cells
      .flatMap(({ text, magics }, at) => {
        const shows = Object.values(given[at]!).some(Boolean);
        return shows && magics.length === 0 && text.trim() ? { cell: at + 1, rank: random() } : [];
      })
      .sort((a, b) => a.rank - b.rank)
      .slice(0, CELLS_EACH);
    let same = 0;
    for (const { cell } of drawn) {
      const spec = { file, cell, overrides: { [file]: notebookText(cells) }, runtimes: { python } };
      const found = await check(spec, { only: ['trace'], timeoutSeconds: 300 }).then(
        (run) => difference(run, given[cell - 1]!),
        messageOf,
      );
      if (found === undefined) same++;
      else console.log(`  cell ${cell}: ${found}`);
    }
    console.log(`${path.basename(file)}: ${same} of ${drawn.length} cells are the same`);
  }
}

void main();
