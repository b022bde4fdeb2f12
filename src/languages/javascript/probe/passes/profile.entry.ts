import { setFlagsFromString } from 'node:v8';
import { sum } from '../../../../core/numbers';
import { now } from '../clock';
import { measure } from '../measure';
import { CpuProfile } from '../resources/cpu-profile';
import { LineCosts, sendSources } from '../resources/line-costs';
import { Samples, type Span } from '../resources/samples';
import { meanOf, ownShares, withThreads, type Shares } from '../resources/shares';
import { threadProfiles } from '../resources/thread-profiles';
import type { Unit } from '../runtime';

/** A short call is repeated until there are this many samples, or repeating has taken too long. */
const ENOUGH_SAMPLES = 600;
const MOST_MS = 700;
/** With no more than a few, it is repeated for longer. */
const FEW = { samples: 100, mostMs: 4000 };
const MOST_SITES = 4_000_000;

const total = ({ lines }: Shares): number => sum(lines.map(({ cost }) => cost));

// Newer releases have a second optimizer that inlines. Node 20 would not start with this flag.
if (parseInt(process.versions.v8) >= 12) setFlagsFromString('--no-maglev-inlining');

measure<'profile'>('calls', ({ request, channel, watchdog }) => {
  const expected = request.options.seconds ?? 1;
  const shortest = expected < 0.01 ? 100 : 250;
  const profile = new CpuProfile(Math.round(Math.min(1000, Math.max(shortest, expected * 1000))));
  // Starting and stopping the profiler is sampled too.
  const sampled = (): number =>
    sum(profile.profiles.map(({ samples = [] }) => Math.max(0, samples.length - 2)));
  const marks = new Int32Array(new SharedArrayBuffer(8));
  const marked = new Float64Array(new SharedArrayBuffer(8 * MOST_SITES));
  watchdog.give({ marks, seconds: marked });
  const units: Unit[] = [];
  let [runs, began, profiled] = [0, 0, 0];
  const setSampling = (on: number): void => {
    marks[0] = 0;
    Atomics.store(marks, 1, on);
    Atomics.notify(marks, 1);
  };

  return {
    timed: true,
    marks,
    loaded: (unit) => units.push(unit),
    begin() {
      profile.start();
      setSampling(1);
      began = now();
    },
    end() {
      profiled += now() - began;
      setSampling(0);
      profile.stop();
      runs++;
    },
    async repeat(again) {
      const first = now();
      const { rough } = request.options;
      const inTime = (): boolean =>
        now() - first + profiled / runs <
        (sampled() < FEW.samples && !rough ? FEW.mostMs : MOST_MS);
      const enough = rough ? FEW.samples : ENOUGH_SAMPLES;
      while (sampled() < enough && inTime() && (await again.fresh()));
    },
    report() {
      const samples = new Samples(units, (script) => profile.sourceMapOf(script));
      for (const each of profile.profiles) samples.add(each);
      const calling = new LineCosts().addSites(units, marked).all();
      const own = ownShares(samples, calling, profiled / 1000);

      // The program may go on after this, and need its threads.
      const { kind, function: named } = request.entry;
      const goesOn = kind === 'test' || (kind === 'script' && named !== null);
      const threads = threadProfiles(request.dir, !goesOn);
      const theirs = new Samples(threads.units);
      const spans = profile.profiles.map(({ startTime, endTime }): Span => [startTime, endTime]);
      for (const each of threads.profiles) theirs.add(each, spans);
      const shares = withThreads(own, theirs);
      const unplaced = Math.max(0, profiled / 1000 - total(own));

      sendSources(channel, [...units, ...threads.units], shares.lines);
      channel.send({
        type: 'profile',
        seconds: (total(shares) + unplaced) / runs,
        samples: sampled(),
        ...meanOf(shares, runs),
      });
    },
  };
});
