/** The section of a script's report where the predicted output parts from the real one. */
import type { Run } from '../../core/run';
import { dim, mono, section, table, type Blocks, type Inline } from '../../document/blocks';
import { printedRows } from './view/printed';
import type { Comparison } from './view/types';

export function printedSection(run: Run, { prediction, figures }: Comparison): Blocks {
  const { verdict = null, state } = figures.find(({ id }) => id === 'stdout') ?? {};
  const rows = printedRows(run, prediction).map(
    ({ line, predicted, actual, differs }): Inline[] => {
      const cell = (text: string | undefined): Inline =>
        text === undefined
          ? differs && dim('(no more lines)')
          : mono(text, differs && state === 'wrong' ? 'bad' : undefined);
      return [
        [differs && verdict && { ...verdict, text: '', note: undefined }, String(line)],
        cell(predicted),
        cell(actual),
      ];
    },
  );
  const columns = [{ title: 'Line', right: true }, 'Predicted', 'Actual'];
  return section(
    'printed',
    ['Output  ', verdict],
    table({ label: 'The output, line by line', columns, rows }),
  );
}
