import type { DebugProtocol } from '@vscode/debugprotocol';
import { abbreviate } from '../core/format';
import { printable } from '../core/printable';
import { lineOf, placeOfStep, sourceOf, stepAt } from '../core/step';
import { stepLabel } from '../document/words';
import type { ReadExpression } from '../languages/expressions';
import { visitName } from '../check/report/view/checkpoints';
import { Inspector } from './inspector';
import type { Launched } from './launch';
import { endText, explanation, introduction, isWhole, positionText } from './narration';
import { outputOf, writtenBetween, type Written } from './output';
import { GHOST_EVENT, type Ghost } from './protocol';
import { Replay, type Arrival } from './replay';
import { SourceList } from './sources';

export const THREAD = 1;

type Emit = (event: string, body?: object) => void;

/** One launched run, and the events that tell the client where in it the replay has arrived. */
export class Stage {
  readonly replay: Replay;
  readonly sources: SourceList;
  private readonly output: Written[];
  private inspecting: Inspector | undefined;
  /** The console cannot take text back, so each piece is printed once, when it is first passed. */
  private printedTo = -1;
  private explained = false;

  constructor(
    private readonly launched: Launched,
    private readonly emit: Emit,
    readExpression?: ReadExpression,
  ) {
    const { run, model, locations } = launched;
    const prediction =
      run.predictions.find((candidate) => candidate.model === model) ??
      run.predictions.find(({ judgement }) => judgement?.trace) ??
      run.predictions[0];
    this.replay = new Replay(run, prediction, readExpression);
    this.sources = new SourceList(run.sources, locations);
    this.output = outputOf(run, this.replay.timeline.length);
  }

  get inspector(): Inspector {
    return (this.inspecting ??= new Inspector(this.replay, this.output));
  }

  /** Makes the first move. */
  begin(stopOnEntry: boolean): Arrival {
    const { replay } = this;
    for (const line of introduction(replay)) this.say(line);
    const divergence = this.launched.atDivergence ? replay.divergence(1) : undefined;
    if (divergence !== undefined) return replay.jump(divergence, 'divergence');
    const { atCheckpoint } = this.launched;
    const checkpoint = replay.milestones.checkpoints.find(({ index }) => index === atCheckpoint);
    if (checkpoint) return replay.jump(checkpoint.position, 'checkpoint');
    return stopOnEntry ? replay.jump(0, 'entry') : replay.continue();
  }

  /** Tells the client of a move. `pausesAtEnd`: running past the last step does not yet end it. */
  show(arrival: Arrival, pausesAtEnd: boolean): void {
    const { replay } = this;
    this.inspecting = undefined;
    this.printOutput();
    for (const [place, why] of replay.doubts) {
      const line = stepLabel(stepAt(place, replay.run.sources));
      this.say(`The breakpoint on ${line} was passed where its condition had no answer. ${why}`);
    }
    replay.doubts.clear();
    const { outcome } = replay.run.actual;
    if (arrival.reason === 'end' && !pausesAtEnd) {
      this.emit('exited', { exitCode: outcome === null || outcome.kind === 'returned' ? 0 : 1 });
      this.emit('terminated');
      return;
    }
    const expected = replay.expectations?.at(replay.position);
    if (expected?.kind === 'diverges' && expected.first && !this.explained) {
      this.explained = true;
      this.say(`◆ ${explanation(replay)}`);
    }
    this.emit(GHOST_EVENT, this.ghost());
    const raised = arrival.reason === 'end' && outcome?.kind === 'raised' && isWhole(replay);
    this.emit('stopped', {
      reason: raised ? 'exception' : arrival.reason === 'end' ? 'step' : arrival.reason,
      description: this.description(arrival),
      threadId: THREAD,
      allThreadsStopped: true,
      ...(arrival.reason === 'breakpoint' && { hitBreakpointIds: arrival.ids }),
    } satisfies DebugProtocol.StoppedEvent['body']);
  }

  private description({ reason }: Arrival): string {
    const { replay } = this;
    if (replay.ended) return printable(abbreviate(endText(replay), 60));
    const [checkpoint] = replay.milestones.at(replay.position);
    if (reason === 'checkpoint' && checkpoint)
      return `Checkpoint at ${visitName(checkpoint.visit)}`;
    return `${reason === 'divergence' ? 'Divergence at step' : 'Step'} ${positionText(replay)}`;
  }

  private printOutput(): void {
    const { replay } = this;
    if (replay.position <= this.printedTo) return;
    for (const { stream, text } of writtenBetween(this.output, this.printedTo, replay.position)) {
      this.emit('output', { category: stream, output: printable(text.replaceAll('\r\n', '\n')) });
    }
    const isPassed = (position: number): boolean =>
      position > this.printedTo && position <= replay.position;
    for (const { position, text } of replay.milestones.remarks)
      if (isPassed(position)) this.say(text);
    if (replay.timeline.gaps.has(replay.position))
      this.say('The steps before this one were not kept.');
    this.printedTo = replay.position;
    if (replay.ended) this.say(endText(replay).replace(/\.?$/, '.'));
  }

  private say(line: string): void {
    this.emit('output', { category: 'console', output: `${printable(line)}\n` });
  }

  private ghost(): Ghost {
    const { expectations, position, run, timeline, prediction } = this.replay;
    const expected = expectations?.at(position);
    const agrees = expected?.kind === 'agrees';
    const step = agrees ? expected.next : expected && 'instead' in expected && expected.instead;
    const place = step ? placeOfStep(step, run.sources) : null;
    const exists = place !== null && timeline.code.text(place) !== undefined;
    return {
      mark: exists
        ? {
            kind: agrees ? 'next' : 'instead',
            source: this.sources.describe(sourceOf(place)),
            line: lineOf(place),
          }
        : null,
      model: prediction?.model ?? null,
      divergences: expectations?.divergences.length ?? 0,
      wrongCheckpoints: this.replay.milestones.wrong.length,
    };
  }
}
