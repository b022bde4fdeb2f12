/** The order of a call's passes: the first run, consent, the cross-check, and then the figures. */
import type { Effect } from '../core/actual';
import { describeEffects } from '../core/effects';
import { isAboutTheCall } from '../core/errors';
import { abbreviate, plural } from '../core/format';
import { poseQuestion } from '../core/question';
import { badCallIn, whyUnreached } from '../core/unreached';
import { MEASUREMENTS, NOT_ASKED, type Measurement, type Scope } from '../core/vocabulary';
import type { TimeOptions } from '../languages/protocol';
import { crossCheck, withoutCrossCheck } from '../observe/cross-check';
import { orReason, recordConditions, recordWithProbe, unfinished } from '../observe/measure';
import type { Observation } from '../observe/observation';
import type { PassResult } from '../observe/pass';
import { measureResources } from '../observe/resources';
import { timeBudget } from '../observe/time';

export interface Plan {
  only: readonly Measurement[];
  maxSteps: number;
  ask: number;
  scope: Scope | 'auto';
  crossCheck: boolean;
  explain: boolean;
  recorder?: 'probe' | 'dap';
  adapterFolder?: string;
  confirmRepeat?: (effects: Effect[], mostRuns: number) => Promise<boolean>;
}

const ONE_CALL: TimeOptions = { budgetSeconds: 0 };
const RAN_ONCE = 'the call has side effects, so it ran only once';

export class Passes {
  /** Roughly how long the traced call took. */
  private estimate: number | null = null;
  /** The latest untouched run, or why there is none. */
  private untouched: PassResult | string = NOT_ASKED;
  private mayRepeat?: boolean;

  constructor(
    private readonly observation: Observation,
    private readonly plan: Plan,
  ) {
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
      observation.calls++;
    }
    this.say('Tracing the call');
    const record =
      plan.recorder === 'dap'
        ? (await import('../observe/dap/recorder')).recordWithDap
        : recordWithProbe;
    try {
      this.estimate = await record(observation, plan);
    } catch (error) {
      // The code that the tracer adds can keep a file from loading.
      const couldBeOurs = observation.calls === 0 && plan.crossCheck;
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
      ? plan.only.includes('time') && unfinished(observation) === undefined
      : plan.crossCheck;
    if (wanted) {
      this.untouched = RAN_ONCE;
      if (await this.agreed())
        this.untouched = (await orReason(observation, () => this.time())) ?? this.untouched;
    }
    const { untouched } = this;
    if (typeof untouched === 'string' || this.mayRepeat === false) withoutCrossCheck(observation);
    else await orReason(observation, () => crossCheck(observation, untouched));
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
    if ((figures.length > 0 || plan.explain) && !(await this.agreed())) {
      this.leaveOut(figures, RAN_ONCE);
    } else {
      await measureResources(observation, figures, this.untouched);
      if (plan.explain && unfinished(observation) === undefined) {
        this.say('Recording conditions');
        await orReason(observation, () => recordConditions(observation));
      }
    }
    const { effects } = observation.run.actual;
    if (effects !== undefined && (observation.calls > 1 || this.mayRepeat === false)) {
      const times = observation.calls === 1 ? 'once' : plural(observation.calls, 'time');
      const text = `The call has side effects, and ran ${times}. The first run ${describeEffects(effects)}.`;
      observation.note({ code: 'side-effects', text });
    }
  }

  private async watchUntouched(): Promise<void> {
    this.say('Running the call');
    this.untouched = await this.observation.firstPass('time', ONE_CALL);
  }

  private async time(): Promise<void> {
    const { observation, plan } = this;
    const timed = plan.only.includes('time');
    this.say(timed ? 'Timing the call' : 'Running the call untouched');
    const repeats = timed && !observation.sparing;
    const options = repeats ? { budgetSeconds: timeBudget(this.estimate) } : ONE_CALL;
    const ownAssertions = observation.run.actual.outcome?.test === 'failed';
    this.untouched = await observation.pass('time', { ...options, ownAssertions });
  }

  /** Whether the call may run again. The user is asked at most once. */
  private async agreed(): Promise<boolean> {
    const { observation, plan } = this;
    const { effects } = observation.run.actual;
    if (this.mayRepeat !== undefined) return this.mayRepeat;
    if (effects === undefined || plan.confirmRepeat === undefined) return true;
    const has = (figure: Measurement): number => Number(plan.only.includes(figure));
    // The untouched run, and one more if that ends otherwise. Hot spots take two.
    const checks = plan.crossCheck ? 2 + Number(plan.recorder === 'dap') : 0;
    const mostRuns = checks + has('memory') + 2 * has('profile') + Number(plan.explain);
    observation.sparing = true;
    this.mayRepeat = await plan.confirmRepeat(effects, mostRuns);
    observation.options.signal?.throwIfAborted();
    return this.mayRepeat;
  }

  private pose(): void {
    const { observation, plan } = this;
    const scope = observation.run.question?.scope ?? plan.scope;
    observation.change({ question: poseQuestion(observation.run, scope, plan.ask) });
  }

  private leaveOut(figures: readonly Measurement[], reason: string): void {
    for (const figure of figures) this.observation.notMeasured(figure, reason);
    if (figures.includes('profile')) this.observation.notMeasured('allocation', reason);
  }

  private say(status: string): void {
    this.observation.options.onProgress?.(status);
  }
}
