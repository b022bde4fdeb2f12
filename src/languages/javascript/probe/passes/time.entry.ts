import type { ProcessorUse } from '../../../passes';
import { shielded, withOwnBuiltins } from '../builtins';
import { now } from '../clock';
import { measure } from '../measure';
import { yardstick } from '../resources/yardstick';
import { processorUse, residentRise } from '../resources/process';

/** The first calls' part of the budget. The warm ones get the rest. */
const FRESH_SHARE = 0.6;
/** A call that takes more than this share of the budget is timed from fresh state only once. */
const LONG_SHARE = 0.27;
/** However small the budget, this many first calls are timed, if they fit in the time beside it. */
const LEAST_FRESH = { calls: 5, withinMs: 300 };
/** Node never frees an ES module, so they cannot be loaded without end. */
const MOST_FRESH = 100;
const MOST_WARM = 2000;
const MOST_YARDSTICKS = 9;
/** A call longer than this is not run again just to see it warm. */
const LONGEST_WARM_MS = 3000;

const middle = (times: number[]): number => times.toSorted((a, b) => a - b)[times.length >> 1]!;

measure<'time'>('plain', ({ request, channel }) => {
  const budget = request.options.budgetSeconds * 1000;
  const [first, steady]: [number[], number[]] = [[], []];
  let times = first;
  const use: ProcessorUse[] = [];
  const yardsticks: number[] = [];
  let began = 0;
  let before: ProcessorUse | undefined;
  let newProcess = true;
  let resident: ReturnType<typeof residentRise> | undefined;
  let grew: { bytes: number; fromBytes: number } | undefined;
  const report = shielded((): void => {
    const seconds = (list: number[]): number[] => list.map((time) => time / 1000);
    channel.send({
      type: 'time',
      first: seconds(newProcess ? first.slice(0, 1) : first),
      use,
      yardsticks,
      // The earlier ones ran while V8 was still optimizing.
      steady: seconds(steady.slice(steady.length >> 1)),
      newProcess,
      grew,
    });
  });

  return {
    timed: true,
    begin() {
      resident ??= residentRise();
      before = processorUse();
      began = now();
    },
    end() {
      const time = now() - began;
      const after = processorUse();
      const spent = before &&
        after && {
          waited: after.waited - before.waited,
          ran: after.ran - before.ran,
          cpu: after.cpu - before.cpu,
        };
      const waited = (spent?.waited ?? 0) * 1000;
      times[times.length] = times === steady && waited < time ? time - waited : time;
      if (spent && times === first) use[use.length] = spent;
      grew ??= { bytes: resident!.risen(), fromBytes: resident!.base };
      if (times === first && yardsticks.length < MOST_YARDSTICKS)
        yardsticks[yardsticks.length] = yardstick();
    },
    async repeat(again) {
      report();
      const veryFirst = first[0]!;
      if (budget === 0 || veryFirst > LONGEST_WARM_MS) return;
      const start = now();
      const wantsFresh = (spent: number): boolean =>
        first.length < MOST_FRESH &&
        ((veryFirst < budget * LONG_SHARE && spent + veryFirst < budget * FRESH_SHARE) ||
          (first.length < LEAST_FRESH.calls && spent + veryFirst < LEAST_FRESH.withinMs));
      let reloads = true;
      while (reloads && wantsFresh(now() - start)) reloads = await again.fresh();
      if (!reloads) return;
      // A library's cache, or its compiled code, outlives the project's modules.
      newProcess = withOwnBuiltins(
        () =>
          first.length === 1 || veryFirst - middle(first.slice(1)) > Math.max(1, veryFirst / 10),
      );
      report();

      times = steady;
      const until = now() + budget * (1 - FRESH_SHARE);
      while ((await again.warm()) && steady.length < MOST_WARM && now() < until);
    },
    report,
  };
});
