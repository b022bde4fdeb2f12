/** The order of a call's passes: the first run, consent, the cross-check, and then the figures. */
import { describeEffects } from '../core/effects';
import { isAboutTheCall } from '../core/errors';
import { abbreviate, plural } from '../core/format';
import { poseQuestion } from '../core/question';
import { badCallIn, whyUnreached } from '../core/unreached';
import { MEASUREMENTS, NOT_ASKED, type Measurement } from '../core/vocabulary';
import { checkpointsNeedRun, measureCheckpoints } from '../observe/checkpoints';
import { findConditions } from '../observe/conditions';
import { crossCheck, withoutCrossCheck } from '../observe/cross-check';
import type { Observation } from '../observe/observation';
import type { PassResult } from '../observe/pass';
import { measureResources } from '../observe/resources';
import { ONE_CALL, timeBudget } from '../observe/time';
import { traceWithProbe, type WantedTrace } from '../observe/tracer';

export interface Plan extends WantedTrace {
  only: readonly Measurement[];
  crossCheck: boolean;
  explain: boolean;
  checkpoints: boolean;
  recorder?: 'probe' | 'dap';
}

const RAN_ONCE = 'the call has side effects, so it ran only once';

export class PassSequence {
  /** Roughly how long the traced call took. */
  private estimate: number | null = null;
  /** The latest untouched run, or why there is none. */
  private untouched: PassResult<'time'> | string = NOT_ASKED;
  private readonly plan: Plan;

  constructor(
    private readonly observation: Observation,
    wanted: Plan,
  ) {
    const { passes } = observation.project.language;
    const runsUntouched = passes.includes('time');
    const plan = (this.plan = {
      ...wanted,
      // Every other figure is held against a first run, which is untouched or else traced.
      only: runsUntouched ? wanted.only : [...new Set(['trace' as const, ...wanted.only])],
      crossCheck: wanted.crossCheck && runsUntouched,
      explain: wanted.explain && passes.includes('conditions'),
    });
    this.leaveOut(
      MEASUREMENTS.filter((figure) => !plan.only.includes(figure)),
      NOT_ASKED,
    );
  }

  /** Traces the call, or else runs it untouched. Throws `InputError` if it cannot begin. */
  async runFirst(): Promise<void> {
    const { observation, plan } = this;
    if (!plan.only.includes('trace')) return this.watchUntouched();
    if (plan.recorder === 'dap' && plan.crossCheck) {
      // Nothing watches a debugger's run for side effects, so it must not be the first.
      await this.watchUntouched();
      if (!(await this.agreed())) return this.leaveOut(['trace'], RAN_ONCE);
      observation.passes.calls++;
    }
    if (plan.recorder === 'dap') observation.passes.say('Tracing the call');
    const trace =
      plan.recorder === 'dap'
        ? (await import('../observe/dap/recorder')).traceWithDap
        : traceWithProbe;
    try {
      this.estimate = await trace(observation, plan);
    } catch (error) {
      // The code that the tracer adds can keep a file from loading.
      const couldBeOurs = observation.passes.calls === 0 && plan.crossCheck;
      if (!isAboutTheCall(error)) throw error;
      if (!couldBeOurs || !(await this.agreed())) throw error;
      await this.watchUntouched();
      const problem = abbreviate(error.problem, 300).replace(/\.$/, '');
      return observation.notMeasured(
        'trace',
        `it could not run with the tracer attached: ${problem}`,
      );
    }
    this.pose();
  }

  /** Settles the outcome, whether the trace stands, and what chance decides. */
  async crossCheck(): Promise<void> {
    const { observation, plan } = this;
    const ranUntouched = typeof this.untouched !== 'string';
    const wanted = ranUntouched
      ? plan.only.includes('time') && observation.whyUnfinished() === undefined
      : plan.crossCheck;
    if (wanted)
      this.untouched = (await this.agreed())
        ? await observation.orReason(() => this.time())
        : RAN_ONCE;
    const { untouched } = this;
    if (typeof untouched === 'string' || observation.passes.declined)
      withoutCrossCheck(observation);
    else await observation.orReason(() => crossCheck(observation, untouched));
    this.pose();
    const badCall = badCallIn(observation.run);
    const unreached = whyUnreached(observation.run);
    if (badCall) observation.note({ code: 'raised-before-any-step', text: badCall.message });
    else if (
      unreached &&
      !observation.run.notes.some(({ code }) => code === 'function-not-entered')
    )
      observation.note({
        code: 'no-steps',
        text: `There is nothing to predict: ${unreached}.`,
      });
  }

  /** Takes the remaining figures, and publishes after each. */
  async measure(): Promise<void> {
    const { observation, plan } = this;
    const figures = plan.only.filter((figure) => figure !== 'trace');
    if (
      (figures.length > 0 || plan.explain || this.checkpointRuns() > 0) &&
      !(await this.agreed())
    ) {
      this.leaveOut(figures, RAN_ONCE);
      await measureCheckpoints(observation, RAN_ONCE);
    } else {
      const explains = plan.explain && observation.whyUnfinished() === undefined;
      await measureResources(observation, figures, this.untouched, [
        async () => explains && observation.orReason(() => findConditions(observation)),
        () => measureCheckpoints(observation, plan.checkpoints ? undefined : NOT_ASKED),
      ]);
    }
    const { effects, calls, declined } = observation.passes;
    if (effects.length > 0 && (calls > 1 || declined)) {
      const times = calls === 1 ? 'once' : plural(calls, 'time');
      const text = `The call has side effects, and ran ${times}. The first run ${describeEffects(effects)}.`;
      observation.note({ code: 'side-effects', text });
    }
  }

  private async watchUntouched(): Promise<void> {
    this.untouched = await this.observation.firstPass('time', ONE_CALL);
  }

  private time(): Promise<PassResult<'time'>> {
    const { observation, plan } = this;
    const timed = plan.only.includes('time');
    const repeats = timed && !observation.passes.sparing;
    const options = repeats ? { budgetSeconds: timeBudget(this.estimate) } : ONE_CALL;
    const ownAssertions = observation.run.actual.outcome?.test === 'failed';
    return observation.pass('time', { ...options, ownAssertions });
  }

  /** Whether the call may run again. */
  private agreed(): Promise<boolean> {
    const { plan } = this;
    const has = (figure: Measurement): number => Number(plan.only.includes(figure));
    // The untouched run, and one more if that ends otherwise. Memory and hot spots take two each.
    const checks = plan.crossCheck ? 2 + Number(plan.recorder === 'dap') : 0;
    const mostRuns = checks + 2 * has('memory') + 2 * has('profile') + Number(plan.explain);
    return this.observation.passes.mayRepeat(mostRuns + this.checkpointRuns());
  }

  private checkpointRuns(): number {
    const { run } = this.observation;
    // Until the call has been traced, it is not known whether there are any.
    const mayCome = run.question === null && this.plan.recorder === 'dap';
    return Number(this.plan.checkpoints && (mayCome || checkpointsNeedRun(run)));
  }

  private pose(): void {
    const { observation, plan } = this;
    const scope = observation.run.question?.scope ?? plan.scope;
    const question = poseQuestion(observation.run, scope, plan.ask);
    observation.change({ question });
    observation.measured({ checkpoints: question?.checkpoints?.length ? null : undefined });
  }

  private leaveOut(figures: readonly Measurement[], reason: string): void {
    for (const figure of figures) this.observation.notMeasured(figure, reason);
    if (figures.includes('profile')) this.observation.notMeasured('allocation', reason);
  }
}
