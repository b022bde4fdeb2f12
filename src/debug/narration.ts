/** What a replay says in words: where it stands, what was expected, and what it cannot show. */
import type { Outcome } from '../core/actual';
import { abbreviate, because, formatCount, plural } from '../core/format';
import type { PredictedOutcome } from '../core/prediction';
import { entryNoun } from '../core/script';
import { placeOfStep, type Step } from '../core/step';
import { NO_VALUES } from '../check/record';
import { callText } from '../check/report/call';
import { outcomeText } from '../check/report/view/measured';
import { depthText, checkpointsOf } from '../check/report/view/checkpoints';
import { plainText, shortStep } from '../document/words';
import { countText } from './milestones';
import type { Replay } from './replay';

type Row = [name: string, value: string];

function ending({ run }: Replay, { test, ...outcome }: Outcome | PredictedOutcome): string {
  return outcomeText(outcome, run.target).trim() + (test ? ` (test ${test})` : '');
}

/** Whether the replay's last step is the call's. */
export function isWhole({ run, timeline }: Replay): boolean {
  const { partial, projectSteps } = run.actual.trace!;
  return !partial && projectSteps <= timeline.kept;
}

export function endText(replay: Replay): string {
  const {
    actual: { outcome },
    target,
  } = replay.run;
  const what = entryNoun(target);
  const how = outcome ? `The ${what} ${ending(replay, outcome)}` : '';
  return isWhole(replay) ? how || 'The call ended' : `The kept steps end here${how && `. ${how}`}`;
}

export function positionText({ run, position, timeline, ended }: Replay): string {
  const steps = formatCount(timeline.kept);
  if (ended) return `after the last of ${steps}`;
  if (position < timeline.kept) return `${formatCount(position + 1)} of ${steps}`;
  const { projectSteps, partial } = run.actual.trace!;
  const step = timeline.recordedAt(position)?.step;
  if (step === undefined) return `past the ${steps} kept`;
  return `${formatCount(step + 1)}${partial ? '' : ` of ${formatCount(projectSteps)}`}, past those kept`;
}

/** Why the variables of the step now shown are missing. */
export function whyNoVariables({ run }: Replay): string {
  if (run.recording) {
    const but = run.recording.windows?.length ? ', except around checkpoints' : '';
    return `Variables were not recorded past step ${formatCount(run.recording.places.length)}${but}.`;
  }
  const note = run.notes.find(({ code }) => code === NO_VALUES);
  return note?.text ?? 'Variables were not recorded in this run, and a replay runs no code.';
}

/** The console's first lines. */
export function introduction(replay: Replay): string[] {
  const { run, timeline, prediction, expectations } = replay;
  const what = abbreviate(callText(run.target), 80);
  const allRecorded = run.recording?.places.length === timeline.kept;
  const partings = expectations?.divergences.length;
  const unjudged = prediction?.unjudged?.trace;
  const depth = depthText(checkpointsOf(run, prediction));
  return [
    `Replaying ${what}: ${plural(timeline.kept, 'step')}.`,
    unjudged && because(`the trace of ${prediction.model} is not judged`, unjudged),
    partings !== undefined &&
      (partings > 0 || !unjudged) &&
      (partings === 0
        ? `${prediction!.model} does not diverge in the steps asked.`
        : `${prediction!.model} diverges in ${plural(partings, 'place')}.`),
    depth && `Checkpoints: ${depth}`,
    prediction?.error && `${prediction.model}: ${prediction.error}`,
    ...(run.actual.trace!.unseen ?? []).map((unseen) =>
      because(`not traced: ${unseen.function ?? unseen.file}`, unseen.reason),
    ),
    !allRecorded && whyNoVariables(replay),
    !isWhole(replay) && 'The call took more steps than were kept, so the later ones have gaps.',
    timeline.length > timeline.kept &&
      'After the kept steps come only those around later checkpoints. The rest cannot be replayed.',
    run.actual.trace!.threadPaths.length > 0 && 'Only the calling thread is replayed.',
  ].filter((line) => typeof line === 'string');
}

export function explanation({ prediction }: Replay): string {
  return plainText(prediction?.judgement?.trace?.divergence?.explanation ?? []);
}

function stepText({ run, timeline }: Replay, step: Step | null): string {
  if (step === null) return 'the end of the trace';
  const place = placeOfStep(step, run.sources);
  const code = place === null ? undefined : timeline.code.text(place)?.trim();
  const label = typeof step === 'number' ? `line ${step}` : shortStep(step);
  return code ? `${label}: ${abbreviate(code, 80)}` : label;
}

/** What was predicted of the whole call, as far as it concerns this step. */
function wholeCallRows({ milestones, timeline, position }: Replay): Row[] {
  const count = milestones.counts.get(timeline.places[position] ?? 0);
  const visit = timeline.visits[position];
  return [
    ...milestones
      .at(position)
      .map((each): Row => [
        `predicted ${each.name}`,
        `${each.predicted.text} ${each.mark.glyph} ${each.mark.text}`,
      ]),
    ...(count ? [['count', countText(count)] satisfies Row] : []),
    ...(count && visit ? [['visit', formatCount(visit)] satisfies Row] : []),
  ];
}

/** The Model scope. */
export const modelRows = (replay: Replay): Row[] => [
  ...wholeCallRows(replay),
  ...traceRows(replay),
];

function traceRows(replay: Replay): Row[] {
  const { prediction, expectations, position, ended } = replay;
  const outcome = prediction?.predicted?.outcome;
  const always: Row[] = [
    ...(outcome ? [['expected result', ending(replay, outcome)] satisfies Row] : []),
    ['model', prediction?.model ?? ''],
  ];
  const expected = expectations?.at(position);
  switch (expected?.kind) {
    case undefined:
      return [['verdict', 'no trace was predicted'], ...always];
    case 'not-asked':
      return ended ? always : [['verdict', '· outside the steps asked'], ...always];
    case 'unanswered':
      return [['verdict', '· the reply broke off before this step'], ...always];
    case 'not-judged':
      return [['verdict', '? not judged'], ['why', prediction?.unjudged?.trace ?? ''], ...always];
    case 'agrees':
      return [['verdict', '✓ predicted'], ['next', stepText(replay, expected.next)], ...always];
    case 'differs':
    case 'diverges': {
      const parting = expected.first ? '◆ first divergence' : '◆ divergence';
      return [
        ['verdict', expected.kind === 'differs' ? '+ not predicted' : parting],
        ['expected', stepText(replay, expected.instead)],
        ...(expected.first ? [['why', explanation(replay)] satisfies Row] : []),
        ...always,
      ];
    }
  }
}
