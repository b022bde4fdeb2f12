import { rowsOf, summarise, type JudgedCase, type Summary } from '../figures/summary';
import { DraftFile } from '../folder/draft-file';
import { FILES, type Folder } from '../folder/folder';
import type { Plan } from '../folder/plan';
import type { Watching } from '../runner/progress';
import type { Run } from '../../core/run';
import { figuresCsv, resultRows, RESULTS_HEADER } from './csv';
import { BenchPage } from './html';
import { rowLabel } from './words';

/** The case's run, with names for its predictions that tell prompts and samples apart. */
export function labelledRun({ run, answers }: JudgedCase, plan: Plan): Run {
  const rows = rowsOf(plan);
  const predictions = answers.flatMap(({ row, result, prediction }) => {
    if (prediction === undefined || rows[row]!.prompt === null) return prediction ?? [];
    const sample = plan.samples > 1 ? ` · sample ${result.sample + 1}` : '';
    return { ...prediction, model: rowLabel(rows[row]!) + sample };
  });
  return { ...run, predictions };
}

/** Scores the folder, and gives the page to `write` in pieces. */
export async function renderBenchPage(
  folder: Folder,
  write: (html: string) => void,
  watching: Watching = {},
  visit?: (judged: JudgedCase) => void,
): Promise<Summary> {
  const page = new BenchPage(folder.plan.suite.name, write);
  const summary = await summarise(
    folder,
    (judged) => {
      page.add({ ...judged, run: labelledRun(judged, folder.plan) });
      visit?.(judged);
    },
    watching,
  );
  page.finish(summary);
  return summary;
}

/** Scores the folder, and writes its page, its two tables and its summary into it. */
export async function writeReports(folder: Folder, watching: Watching = {}): Promise<Summary> {
  const drafts: DraftFile[] = [];
  try {
    const begin = (name: string): DraftFile =>
      drafts[drafts.push(new DraftFile(folder.path(name))) - 1]!;
    // The tables come last, since a spreadsheet may be holding one.
    const [page, json] = [begin(FILES.report), begin(FILES.summary)];
    const [figures, results] = [begin(FILES.figures), begin(FILES.results)];
    const rows = rowsOf(folder.plan);
    results.write(RESULTS_HEADER);
    const summary = await renderBenchPage(
      folder,
      (html) => page.write(html),
      watching,
      (judged) => results.write(resultRows(judged, rows)),
    );
    json.write(`${JSON.stringify(summary, null, 2)}\n`);
    figures.write(figuresCsv(summary));
    for (const draft of drafts) draft.finish();
    return summary;
  } finally {
    for (const draft of drafts) draft.discard();
  }
}
