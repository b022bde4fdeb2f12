import { movementOf, predictedPlaces, type Movement, type Sample } from '../movement';
import type { Shaking } from '../study';
import { CodeMap } from '../../core/code-map';
import { abbreviate, formatCount, plural } from '../../core/format';
import { countsOf } from '../../core/lists';
import { placeOfStep, stepAt } from '../../core/step';
import type { Shake } from '../../core/variant';
import { modelLabel } from '../../check/report/summary';
import { dim, mono, prose, quietSection, section, styled, table } from '../../document/blocks';
import type { Inline, Table } from '../../document/blocks';
import { listed } from '../../document/words';
import { chooser, leftOutText, VERDICT_HEADER, verdictCells } from './cells';
import type { StudyView } from './types';

const WORDS: Record<Shake, { label: string; column: string }> = {
  rename: { label: 'Meaningless names', column: 'Renamed' },
  'misleading-names': { label: 'Misleading names', column: 'Misnamed' },
  'misleading-comments': { label: 'Misleading comments', column: 'Comments' },
  reformat: { label: 'Another layout', column: 'Layout' },
};

export function shakeView(shaking: Shaking): StudyView {
  const { original, variants, skipped } = shaking;
  const runLabels = [
    'Original',
    'Control (asked again)',
    ...variants.map(({ kind }) => WORDS[kind].label),
  ];
  return {
    title: 'Shake it',
    notes: [
      ...(variants.length > 0
        ? ['Each change was run, and took the same steps to the same outcome as the original.']
        : []),
      ...skipped.map(({ kind, skipped: why }) => `${WORDS[kind].label}: left out, because ${why}.`),
    ],
    models: original.predictions.map((prediction, index) =>
      sectionOf(shaking, runLabels, modelLabel(prediction), index),
    ),
    runLabels,
  };
}

function sectionOf(
  shaking: Shaking,
  runLabels: string[],
  label: string,
  index: number,
): StudyView['models'][number] {
  const samples = [{ run: shaking.original }, { run: shaking.control }, ...shaking.variants].map(
    (each): Sample => ({ ...each, prediction: each.run.predictions[index] }),
  );
  const movements = samples.map((sample) => movementOf(samples[0]!, sample));
  const columns = ['Version', ...VERDICT_HEADER, 'Against the original'];
  const rows = samples.map(({ run, prediction }, at) => [
    chooser(runLabels[at]!, { run: at, prediction: index }),
    ...verdictCells(run, prediction),
    at > 0 && movementCell(movements[at]!),
  ]);
  const evidence = [
    quietSection(
      `versions-${index}`,
      'Each version',
      table({ label: `${label}, each version`, columns, rows }),
    ),
    section(
      `statements-${index}`,
      'How often each statement ran and was predicted',
      prose(dim('↕ differs from the original prediction.')),
      table({ label: `${label}, each statement`, ...statementCounts(shaking, samples, movements) }),
    ),
  ];
  const blind = shaking.original.predictions[index]?.origin === 'baseline';
  const advice = blind
    ? ' The baseline reads no names or comments, so choose a model to learn something.'
    : '';
  const leftOut = leftOutText(
    samples.map(({ prediction }) => prediction),
    (runs) =>
      runs.length === samples.length
        ? 'in any version'
        : `in ${listed(runs.map((at) => `"${runLabels[at]}"`))}`,
  );
  return { label, finding: findingOf(movements) + leftOut + advice, evidence };
}

const hasMoved = ({ path, result }: Movement): boolean | null =>
  path === null && result === null ? null : path === true || result === true;

function movementCell(movement: Movement): Inline {
  const { path, statements, result } = movement;
  if (hasMoved(movement) === null) return styled('nothing to compare', 'neutral');
  const moved = [
    path && (statements.length > 0 ? plural(statements.length, 'statement') : 'the steps'),
    result && 'the result',
  ].filter(Boolean);
  return moved.length > 0 ? styled(`↕ moved: ${moved.join(' and ')}`, 'warn') : '= the same';
}

function findingOf([, control, ...variants]: Movement[]): string {
  const compared = variants.map(hasMoved).filter((moved) => moved !== null);
  if (compared.length === 0) return 'There are no two predictions to compare.';
  const moved = compared.filter(Boolean).length;
  const head = `The prediction moved under ${moved} of ${plural(compared.length, 'change')}.`;
  const byChance = hasMoved(control!);
  if (byChance === null) return `${head} The control gave nothing to compare.`;
  return byChance
    ? `${head} It also moved when asked again with no change, so chance alone may explain that.`
    : `${head} Asked again with no change, it stayed the same.`;
}

function statementCounts(
  { original, variants }: Shaking,
  samples: Sample[],
  movements: Movement[],
): Pick<Table, 'columns' | 'rows'> {
  const { sources, question } = original;
  const code = new CodeMap(sources);
  const ran = countsOf(question?.steps.map((step) => placeOfStep(step, sources) ?? 0) ?? []);
  const counts = samples.map(predictedPlaces).map((places) => places && countsOf(places));
  const places = [...new Set([ran, ...counts].flatMap((each) => [...(each?.keys() ?? [])]))];
  const counted = ['Ran', 'Original', 'Control', ...variants.map(({ kind }) => WORDS[kind].column)];
  const numeric = (title: string) => ({ title, right: true });
  return {
    columns: [numeric('Line'), 'Code', ...counted.map(numeric)],
    rows: places
      .filter((place) => code.text(place)?.trim())
      .sort((a, b) => a - b)
      .map((place) => [
        String(stepAt(place, sources)),
        mono(abbreviate(code.text(place)!, 60)),
        formatCount(ran.get(place) ?? 0),
        ...counts.map((each, at): Inline => {
          if (each === null) return styled('–', 'neutral');
          const text = formatCount(each.get(place) ?? 0);
          return movements[at]!.statements.includes(place) ? styled(`↕ ${text}`, 'warn') : text;
        }),
      ]),
  };
}
