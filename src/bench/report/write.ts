import { renderHtml } from '../../document/html';
import { rowsOf, type Summary } from '../figures/summary';
import { DraftFile } from '../folder/draft-file';
import type { Folder } from '../folder/folder';
import { FILES } from '../folder/plan';
import type { Watching } from '../../core/progress';
import { benchmarkOf } from './benchmark';
import { figuresCsv, resultRows, RESULTS_HEADER } from './csv';
import { benchDocument } from './document';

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
    const benchmark = await benchmarkOf(folder, watching, (judged) =>
      results.write(resultRows(judged, rows)),
    );
    const { summary } = benchmark;
    page.write(renderHtml(benchDocument(benchmark)));
    json.write(`${JSON.stringify(summary, null, 2)}\n`);
    figures.write(figuresCsv(summary));
    for (const draft of drafts) draft.finish();
    return summary;
  } finally {
    for (const draft of drafts) draft.discard();
  }
}
