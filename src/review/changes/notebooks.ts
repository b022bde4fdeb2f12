/** A changed notebook: each changed function of its cells is reviewed in the notebook alone. */
import { existsSync } from 'node:fs';
import { cellNumber } from '../../core/cells';
import { isAboutTheCall } from '../../core/errors';
import { relativeTo } from '../../host/files';
import { shellWord } from '../../host/programs';
import { decodeNotebook, readNotebookText } from '../../languages/python/notebook/format';
import { languageOf } from '../../languages/registry';
import { resolveVersions } from '../versions/versions';
import { readFile, WHOLE_FILE } from './changed';
import type { ReviewedFunction } from './format';
import { isCallable } from './judge';
import type { Reviewer } from './reviewer';
import type { Sides } from './sides';
import type { ChangesSpec } from './spec';
import { judgedBy, notReviewed, type Judged } from './verdicts';

export type NotebookRow = Pick<ReviewedFunction, 'name' | 'kind' | 'change'> & Judged;

/** Empty if only its outputs or its prose changed. */
export async function reviewNotebook(
  file: string,
  spec: ChangesSpec,
  sides: Sides,
  reviewer: Reviewer,
): Promise<NotebookRow[]> {
  const attempt = async <Result>(
    work: () => Promise<Result>,
    failed: (judged: Judged) => Result,
  ): Promise<Result> => {
    try {
      return await work();
    } catch (error) {
      if (!isAboutTheCall(error)) throw error;
      return failed(notReviewed(error.problem, error.nextStep));
    }
  };
  const whole = { name: WHOLE_FILE, kind: 'file' } as const;
  const original = (await sides.base.read([file])).get(file);
  if (original === undefined || !existsSync(file)) {
    const judged = notReviewed(
      'Only one version has this notebook, so there is nothing to compare it with.',
      'Read it.',
    );
    return [{ ...whole, change: original ? 'removed' : 'added', ...judged }];
  }
  const rowsOf = async (): Promise<NotebookRow[]> => {
    const newText = sides.unsaved[file] ?? readNotebookText(file);
    const both = { file, newText, overrides: { [file]: decodeNotebook(original) } };
    const { pairs } = await resolveVersions({ ...both, runtimes: spec.runtimes });
    const rows: NotebookRow[] = [];
    for (const pair of pairs) {
      const { changes } = await readFile({
        path: pair.file,
        text: pair.text,
        language: languageOf(file),
      });
      const [old, cell] = [cellNumber(pair.file.old), cellNumber(pair.file.new)];
      const reviewed = (aim: { function?: string; cell?: number }): Promise<Judged> =>
        attempt(
          async () => judgedBy(await reviewer.alone({ ...both, ...aim })),
          (judged) => judged,
        );
      const functions = changes.filter(
        (change) => isCallable(change) && change.change === 'edited',
      );
      for (const { name, kind, change } of functions)
        rows.push({ name, kind, change, ...(await reviewed({ function: name })) });
      if (functions.length === changes.length) continue;
      const name = shellWord(relativeTo(sides.base.folder, file));
      const judged =
        old === undefined || cell === undefined
          ? notReviewed(
              'Only one version has this cell.',
              `Compare a later cell, with \`foretrace compare ${name} --ref REF --cell N\`.`,
              'run-cell',
            )
          : spec.cell === cell
            ? await reviewed({ cell: old })
            : notReviewed(
                'It runs only as a whole cell.',
                `Run \`foretrace review ${name} --cell ${cell}\`.`,
                'run-cell',
              );
      const change = old === undefined ? 'added' : cell === undefined ? 'removed' : 'edited';
      rows.push({ name: `(cell ${cell ?? old})`, kind: 'statement', change, ...judged });
    }
    return rows;
  };
  return attempt(rowsOf, (judged) => [{ ...whole, change: 'edited', ...judged }]);
}
