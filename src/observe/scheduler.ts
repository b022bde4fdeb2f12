import { JUDGEABLE_SECONDS } from '../core/limits';
import type { PassResult } from './pass';
import type { Schedule } from './pass-runner';

/** `timed` runs beside anything but another timed pass. `alone` runs beside nothing. */
export type Need = 'shared' | 'timed' | 'alone';

/** Shares the machine among passes, so that none distorts another's figure. */
export class Scheduler {
  private readonly running: Need[] = [];
  private readonly waiting: { need: Need; start: () => void }[] = [];
  private started = 0;

  constructor(private readonly mostAtOnce = Infinity) {}

  async take<Result>(need: Need, work: () => Promise<Result>): Promise<Result> {
    await new Promise<void>((start) => {
      this.waiting.push({ need, start });
      this.admit();
    });
    try {
      return await work();
    } finally {
      this.running.splice(this.running.indexOf(need), 1);
      this.admit();
    }
  }

  /** Schedules the passes of one of a benchmark's cases. A call that is long enough to be judged is timed alone. */
  forCase(): Schedule {
    let judgeable = false;
    return async (pass, run) => {
      if (pass === 'profile' || (pass === 'time' && judgeable)) return this.take('alone', run);
      if (pass !== 'time') return this.take('shared', run);
      const [result, undisturbed] = await this.take('timed', async () => {
        const [company, started] = [this.running.length > 1, this.started];
        return [await run(), !company && this.started === started] as const;
      });
      const { time }: Partial<PassResult<'time'>['sent']> = result.sent;
      const [first = 0] = time?.at(-1)?.first.toSorted((a, b) => a - b) ?? [];
      judgeable = first >= JUDGEABLE_SECONDS / 2;
      return judgeable && !undisturbed ? this.take('alone', run) : result;
    };
  }

  private admit(): void {
    for (const next of [...this.waiting]) {
      const { running } = this;
      if (running.length >= this.mostAtOnce) return;
      // Nothing overtakes a pass that waits to be alone, or it would wait for ever.
      if (running.includes('alone') || (next.need === 'alone' && running.length > 0)) return;
      if (next.need === 'timed' && running.includes('timed')) continue;
      this.waiting.splice(this.waiting.indexOf(next), 1);
      running.push(next.need);
      this.started++;
      next.start();
    }
  }
}
