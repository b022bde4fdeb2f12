import { existsSync } from 'node:fs';
import path from 'node:path';
import { InputError } from '../core/errors';
import type { Prediction } from '../core/prediction';
import type { Run } from '../core/run';
import { listed } from '../document/words';
import { writeWhole } from '../host/files';
import { renderForClass } from '../classroom/present';
import { readRun } from '../check/run-file';
import { say } from './progress';

function predictionNamed({ predictions }: Run, name: string): Prediction {
  const found = predictions.find(({ model }) => model === name);
  if (found) return found;
  const names = predictions.map(({ model }) => `"${model}"`);
  throw new InputError(
    'not-in-run',
    `This run has no prediction by "${name}".`,
    names.length > 0 ? `It has ${listed(names)}.` : 'Leave out --prediction.',
  );
}

export function presentRun(
  file: string,
  flags: { out?: string; prediction?: string; json?: boolean },
): void {
  const { dir, name } = path.parse(file);
  const out = flags.out ?? path.join(dir, `${name}.class.html`);
  if (!/\.html?$/i.test(out)) {
    throw new InputError(
      'bad-option',
      `A browser would not open ${out} as a page.`,
      'End its name in .html.',
    );
  }
  const run = readRun(file);
  const shown = flags.prediction === undefined ? undefined : predictionNamed(run, flags.prediction);
  const html = renderForClass(run, shown);
  if (flags.out === undefined && existsSync(out)) {
    throw new InputError(
      'already-exists',
      `${out} already exists.`,
      'To replace it, name it with --out.',
    );
  }
  writeWhole(out, html);
  if (flags.json) console.log(JSON.stringify({ format: 1, page: path.resolve(out) }));
  say(`Saved ${out}. It opens in any browser, offline.`);
}
