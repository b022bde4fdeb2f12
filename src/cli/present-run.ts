import { existsSync } from 'node:fs';
import path from 'node:path';
import { InputError } from '../core/errors';
import { writeWhole } from '../host/files';
import { renderPresentation } from '../classroom/present';
import { readRun } from '../check/run-file';
import { say } from './progress';

export function presentRun(file: string, flags: { out?: string; json?: boolean }): void {
  const { dir, name } = path.parse(file);
  const out = flags.out ?? path.join(dir, `${name}.class.html`);
  if (!/\.html?$/i.test(out)) {
    throw new InputError(
      'bad-option',
      `A browser would not open ${out} as a page.`,
      'End its name in .html.',
    );
  }
  const html = renderPresentation(readRun(file));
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
