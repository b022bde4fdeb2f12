import { statSync } from 'node:fs';
import path from 'node:path';
import { judgeCaseNamed, summarise, type Summary } from '../../bench/figures/summary';
import { DraftFile } from '../../bench/folder/draft-file';
import { FILES, Folder } from '../../bench/folder/folder';
import { scoreFile } from '../../bench/score';
import { InputError } from '../../core/errors';
import { printable } from '../../core/printable';
import { realPath, writeWhole } from '../../host/files';
import { figuresCsv, scoreCsv } from '../../bench/report/csv';
import { renderScore, renderSummary } from '../../bench/report/terminal';
import { labelledRun, renderBenchPage } from '../../bench/report/write';
import type { OutputFlags } from '../flags';
import { runPrinter } from '../print-run';
import { terminalOptions } from '../terminal';
import { applyGate, conclude } from './conclude';
import type { GateFlags } from './flags';
import { withProgressBar } from './progress-bar';

export interface ScoreFlags extends GateFlags, OutputFlags {
  model?: string;
  case?: string;
}

const PLAIN = { colour: false, width: 100 };
const extensionOf = (file: string): string => path.extname(file).toLowerCase();

function checkOutputs(input: string, files: string[], extensions: string[]): void {
  for (const file of files) {
    if (realPath(file) === realPath(input)) {
      throw new InputError(
        'already-exists',
        `--out would replace ${input}.`,
        'Choose another path.',
      );
    }
    if (extensions.includes(extensionOf(file))) continue;
    throw new InputError(
      'bad-option',
      `Foretrace cannot tell what to write to ${file}.`,
      `End its name in one of ${extensions.join(', ')}.`,
    );
  }
}

function save(files: string[], texts: Record<string, string>): void {
  for (const file of files) {
    const text = texts[extensionOf(file)];
    if (text !== undefined) writeWhole(file, text);
    console.error(printable(`Saved ${file}`));
  }
}

export async function score(results: string, flags: ScoreFlags): Promise<void> {
  if (statSync(results, { throwIfNoEntry: false })?.isDirectory()) {
    if (flags.model !== undefined) {
      throw new InputError(
        'bad-option',
        '--model picks rows of a results file.',
        'Leave it out for a folder.',
      );
    }
    const folder = Folder.read(results);
    return scoreFolder(folder, flags).finally(() => folder.close());
  }
  if (flags.case !== undefined) {
    throw new InputError(
      'bad-option',
      '--case needs the folder of a benchmark.',
      'Name one that bench wrote.',
    );
  }
  const { out = [] } = flags;
  checkOutputs(results, out, ['.json', '.csv', '.txt']);
  const scored = scoreFile(results, flags.model);
  const json = `${JSON.stringify(scored)}\n`;
  process.stdout.write(flags.json ? json : renderScore(scored, terminalOptions()));
  save(out, { '.json': json, '.csv': scoreCsv(scored), '.txt': renderScore(scored, PLAIN) });
  applyGate(path.basename(results), scored.accMean, flags.failUnder);
}

async function scoreFolder(folder: Folder, flags: ScoreFlags): Promise<void> {
  if (flags.case !== undefined) {
    return runPrinter(flags)(labelledRun(judgeCaseNamed(folder, flags.case, null), folder.plan));
  }
  const { out = [] } = flags;
  checkOutputs(folder.path(FILES.plan), out, ['.json', '.csv', '.txt', '.html']);
  const pages = out
    .filter((file) => extensionOf(file) === '.html')
    .map((file) => new DraftFile(file));
  let summary: Summary;
  try {
    summary = await withProgressBar((watching) =>
      pages.length === 0
        ? summarise(folder, undefined, watching)
        : renderBenchPage(folder, (html) => pages.forEach((page) => page.write(html)), watching),
    );
    for (const page of pages) page.finish();
  } finally {
    for (const page of pages) page.discard();
  }
  const { fair, gestalt } = summary.models[0]!;
  const first = {
    accHard: fair.accHard?.value ?? null,
    accMean: fair.accMean?.value ?? null,
    gestalt: gestalt?.value ?? null,
  };
  conclude(summary, flags, null, first);
  save(out, {
    '.json': `${JSON.stringify({ ...summary, ...first })}\n`,
    '.csv': figuresCsv(summary),
    '.txt': renderSummary(summary, PLAIN),
  });
}
