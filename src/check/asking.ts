/** Asks about a run, and keeps the answers in the askers' order. */
import { failureOf, mergedAnswers, supersedes } from '../core/answer';
import { judge } from '../core/judge';
import type { Answer } from '../core/prediction';
import type { Status } from '../core/progress';
import type { Run } from '../core/run';
import type { Asker } from '../predict/asker';

interface HeadStart {
  run: Run;
  answer: Promise<Answer>;
  cancel: AbortController;
  /** Once it has come. */
  came?: Answer;
}

/** Each takes the place of an earlier one of its name. If it failed, that one stays and says so. */
export function withAnswers(run: Run, answers: readonly (Answer | undefined)[]): Run {
  const judged = answers.flatMap((one) => (one ? [judge(run, one)] : []));
  const earlier = run.predictions.map((old) => {
    const failed = judged.find((one) => one.model === old.model && !supersedes(one, old));
    if (!failed) return old;
    const warning = `This is the earlier answer, because a later one failed. ${failureOf(failed)}`;
    return { ...old, warnings: [...new Set([...old.warnings, warning])] };
  });
  return { ...run, predictions: mergedAnswers(earlier, judged) };
}

export class Asking {
  readonly answers: (Answer | undefined)[] = [];
  private readonly headStarts = new Map<Asker, HeadStart>();

  constructor(
    private readonly askers: readonly Asker[],
    private readonly status: Status,
    private readonly onAnswer: () => void,
    private readonly signal?: AbortSignal,
  ) {}

  /** With the early answers, until their final ones are there. */
  get soFar(): (Answer | undefined)[] {
    return this.askers.map((asker, at) => this.answers[at] ?? this.headStarts.get(asker)?.came);
  }

  /** Begins to ask about a call that is still running. A model on this machine would slow it. */
  startEarly(run: Run): void {
    for (const asker of this.askers) {
      if (asker.origin === 'model' && asker.sharesMachine) continue;
      const cancel = new AbortController();
      const start: HeadStart = { run, cancel, answer: this.ask(asker, run, cancel.signal) };
      this.headStarts.set(asker, start);
      start.answer.then(
        (answer) => {
          start.came = answer;
          this.onAnswer();
        },
        // It rejects only when it is cancelled.
        () => {},
      );
    }
  }

  async askAll(runFor: (asker: Asker) => Run | Promise<Run>): Promise<void> {
    await Promise.all(
      this.askers.map(async (asker, index) => {
        const [, run] = await Promise.all([import('../predict/predict'), runFor(asker)]);
        this.answers[index] = (await this.earlyAnswer(asker, run)) ?? (await this.ask(asker, run));
        this.onAnswer();
      }),
    );
  }

  /** A model's early answer stands if the whole run gives the same prompt. */
  private async earlyAnswer(asker: Asker, run: Run): Promise<Answer | undefined> {
    const start = this.headStarts.get(asker);
    if (start === undefined || asker.origin !== 'model') return undefined;
    const { buildPrompt } = await import('../predict/prompt');
    const [early, late] = [start.run, run].map(
      (one) => one.question && buildPrompt(one, asker.style),
    );
    if (early?.text === late?.text) return start.answer;
    this.headStarts.delete(asker);
    start.cancel.abort();
    return undefined;
  }

  private async ask(asker: Asker, run: Run, cancel?: AbortSignal): Promise<Answer> {
    const { predict } = await import('../predict/predict');
    const signal = AbortSignal.any([this.signal ?? [], cancel ?? []].flat());
    const task = {};
    try {
      return await predict(asker, run, {
        signal,
        onProgress: (text) => this.status.set(task, text),
      });
    } finally {
      this.status.clear(task);
    }
  }
}
