import { gzipSync } from 'node:zlib';
import { runDocument } from '../../check/report/document';
import type { Run } from '../../core/run';
import type { Shake } from '../../core/variant';
import { blocksFor } from '../../document/blocks';
import type { Reading } from '../../results/kind';
import { judgeCaseNamed, rowsOf, summarise, type JudgedCase } from '../figures/summary';
import { Folder } from '../folder/folder';
import type { Plan } from '../folder/plan';
import { caseRow } from './case-row';
import type { Benchmark, CaseRow } from './view';
import { rowLabel } from './words';

/** A click unpacks one pack, so they stay small; but the larger they are, the better they shrink. */
const PACK_CHARS = 400_000;
/** Cases past this much packed text are listed with no report of their own. */
const BUDGET_CHARS = 40_000_000;

/** The case's run, with names for its predictions that tell prompts and samples apart. */
function labelledRun({ run, answers }: JudgedCase, plan: Plan): Run {
  const rows = rowsOf(plan);
  const predictions = answers.flatMap(({ row, result, prediction }) => {
    if (prediction === undefined || rows[row]!.prompt === null) return prediction ?? [];
    const sample = plan.samples > 1 ? ` · sample ${result.sample + 1}` : '';
    return { ...prediction, model: rowLabel(rows[row]!) + sample };
  });
  return { ...run, predictions };
}

export function readBenchmark(dir: string, reading: Reading): Promise<Benchmark> {
  const folder = Folder.read(dir);
  return benchmarkOf(folder, reading).finally(() => folder.close());
}

export function readCase(dir: string, id: string, variant: Shake | null): Run {
  const folder = Folder.read(dir);
  try {
    return labelledRun(judgeCaseNamed(folder, id, variant), folder.plan);
  } finally {
    folder.close();
  }
}

/** Packs reports as they come, so that few of them are ever in memory at their full size. */
class Packer {
  private readonly packs: string[] = [];
  private open = { chars: 0, views: [] as string[], texts: new Map<string, number>() };
  private packedChars = 0;

  add(run: Run): CaseRow['overlay'] {
    if (this.packedChars >= BUDGET_CHARS) return null;
    const { open } = this;
    const view = runDocument(run);
    const sources = view.sources?.map(({ file, text }) => {
      if (!open.texts.has(text)) open.texts.set(text, open.texts.size);
      return { file, text: String(open.texts.get(text)) };
    });
    const json = JSON.stringify({ ...view, blocks: blocksFor('page', view.blocks), sources });
    const place: CaseRow['overlay'] = [this.packs.length, open.views.push(json) - 1];
    if ((open.chars += json.length) >= PACK_CHARS) this.seal();
    return place;
  }

  finish(): string[] {
    if (this.open.views.length > 0) this.seal();
    return this.packs;
  }

  private seal(): void {
    const { views, texts } = this.open;
    const json = `{"texts":${JSON.stringify([...texts.keys()])},"views":[${views.join(',')}]}`;
    const packed = gzipSync(json).toString('base64');
    this.packs.push(packed);
    this.packedChars += packed.length;
    this.open = { chars: 0, views: [], texts: new Map() };
  }
}

/** Scores the folder one case at a time, and shows each to `visit`. */
export async function benchmarkOf(
  folder: Folder,
  reading: Reading,
  visit?: (judged: JudgedCase) => void,
): Promise<Benchmark> {
  if (reading.brief) return { summary: await summarise(folder, visit, reading) };
  const packer = new Packer();
  const cases: CaseRow[] = [];
  const add = (judged: JudgedCase): void => {
    cases.push(caseRow(judged, packer.add(labelledRun(judged, folder.plan))));
    visit?.(judged);
  };
  return { summary: await summarise(folder, add, reading), cases, packs: packer.finish() };
}
