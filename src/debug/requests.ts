/** The requests that read a paused replay, and those that move it. */
import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import { InputError } from '../core/errors';
import { formatCount } from '../core/format';
import { printable } from '../core/printable';
import { lineOf, sourceOf } from '../core/step';
import { stepPlace } from './breakpoints';
import { DIVERGENCE_REQUESTS, WRONG_CHECKPOINT_REQUEST } from './protocol';
import type { Arrival, Replay } from './replay';
import type { Stage } from './stage';

/** How the client counts. */
export interface Lines {
  toClient(line: number): number;
  fromClient(line: number): number;
  firstColumn: number;
}

/** A frame's id is 1 more than its level in the stack. */
const levelOf = (frameId = 1): number => frameId - 1;

function stackTrace(
  { inspector, sources }: Stage,
  { startFrame = 0, levels }: Dap.StackTraceArguments,
  lines: Lines,
): Dap.StackTraceResponse['body'] {
  const wanted = inspector.stack.slice(startFrame, levels ? startFrame + levels : undefined);
  const stackFrames = wanted.map(({ name, place }, index): Dap.StackFrame => {
    const frame = { id: startFrame + index + 1, name: printable(name) };
    if (place === null) return { ...frame, line: 0, column: 0, presentationHint: 'label' };
    const source = sources.describe(sourceOf(place));
    const [line, column] = [lines.toClient(lineOf(place)), lines.firstColumn];
    return { ...frame, source, line, column };
  });
  return { stackFrames, totalFrames: inspector.stack.length };
}

/** The line's nearest visit in each direction. A target's id is its position. */
function gotoTargets(
  { replay, sources }: Stage,
  { source, line }: Dap.GotoTargetsArguments,
  lines: Lines,
): Dap.GotoTargetsResponse['body'] {
  const index = sources.find(source);
  if (index < 0) return { targets: [] };
  const place = stepPlace(replay, index, lines.fromClient(line));
  const { places } = replay.timeline;
  const visits = {
    'Next visit': places.indexOf(place, replay.position + 1),
    'Previous visit': replay.position > 0 ? places.lastIndexOf(place, replay.position - 1) : -1,
  };
  const targets = Object.entries(visits)
    .filter(([, id]) => id >= 0)
    .map(([name, id]) => ({
      id,
      label: `${name}: ${id < replay.timeline.kept ? `step ${formatCount(id + 1)}` : 'past the kept steps'}`,
      line: lines.toClient(lineOf(place)),
    }));
  return { targets };
}

function exceptionInfo({ replay }: Stage): Dap.ExceptionInfoResponse['body'] {
  const { outcome } = replay.run.actual;
  if (outcome?.kind !== 'raised')
    throw new InputError('not-in-run', 'The call raised no exception.');
  const [exceptionId, description] = [printable(outcome.exception), printable(outcome.message)];
  return { exceptionId, description, breakMode: 'unhandled' };
}

type Query = (stage: Stage, args: never, lines: Lines) => object;

export const QUERIES = new Map<string, Query>(
  Object.entries({
    stackTrace,
    gotoTargets,
    exceptionInfo,
    scopes: ({ inspector }, { frameId }: Dap.ScopesArguments) => ({
      scopes: inspector.scopes(levelOf(frameId)),
    }),
    variables: ({ inspector }, { variablesReference }: Dap.VariablesArguments) => ({
      variables: inspector.variables(variablesReference),
    }),
    evaluate({ inspector }, { expression, frameId }: Dap.EvaluateArguments) {
      const { value, type, variablesReference } = inspector.evaluate(expression, levelOf(frameId));
      return { result: value, type, variablesReference };
    },
    source({ replay, sources }, { source, sourceReference }: Dap.SourceArguments) {
      const found = replay.run.sources[sources.find({ sourceReference, ...source })];
      if (found === undefined) throw new InputError('not-found', 'The run has no such source.');
      return { content: found.text };
    },
    loadedSources: ({ replay, sources }) => ({
      sources: replay.run.sources.map((_, index) => sources.describe(index)),
    }),
  } satisfies Record<string, Query>),
);

function toDivergence(replay: Replay, direction: 1 | -1): Arrival {
  const position = replay.divergence(direction);
  if (position !== undefined) return replay.jump(position, 'divergence');
  if (!replay.expectations) throw new InputError('not-in-run', 'This run has no predicted trace.');
  throw new InputError(
    'not-in-run',
    `There is no ${direction > 0 ? 'later' : 'earlier'} divergence.`,
  );
}

type Move = (replay: Replay, args: never) => Arrival;

export const MOVES = new Map<string, Move>(
  Object.entries({
    stepIn: (replay) => replay.step('in'),
    next: (replay) => replay.step('over'),
    stepOut: (replay) => replay.step('out'),
    stepBack: (replay) => replay.stepBack(),
    continue: (replay) => replay.continue(),
    reverseContinue: (replay) => replay.reverseContinue(),
    restartFrame: (replay, { frameId }: Dap.RestartFrameArguments) =>
      replay.jump(replay.timeline.frameStart(replay.position, levelOf(frameId)), 'restart'),
    goto(replay, { targetId }: Dap.GotoArguments) {
      if (replay.timeline.places[targetId] !== undefined) return replay.jump(targetId, 'goto');
      throw new InputError('not-found', 'The run has no such step.');
    },
    [DIVERGENCE_REQUESTS.next]: (replay) => toDivergence(replay, 1),
    [DIVERGENCE_REQUESTS.previous]: (replay) => toDivergence(replay, -1),
    [WRONG_CHECKPOINT_REQUEST](replay) {
      const next = replay.milestones.wrong.find(({ position }) => position > replay.position);
      if (next) return replay.jump(next.position, 'checkpoint');
      throw new InputError('not-in-run', 'There is no later wrong checkpoint.');
    },
  } satisfies Record<string, Move>),
);
