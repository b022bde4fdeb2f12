import { setFlagsFromString } from 'node:v8';
import { now } from '../clock';
import { measure } from '../measure';
import { CpuProfile } from '../resources/cpu-profile';
import { LineCosts, sendSources } from '../resources/line-costs';
import type { Unit } from '../runtime';

/** A short call is repeated until this much of it is profiled, or repeating has taken too long. */
const ENOUGH_MS = 150;
const MOST_MS = 700;
const MOST_SITES = 4_000_000;
/** The two samplers never agree exactly, so one's figures may be stretched a little to fit the other's. */
const MOST_STRETCH = 1.25;

const total = (costs: { cost: number }[]): number => costs.reduce((sum, { cost }) => sum + cost, 0);

// Newer releases have a second optimizer that inlines. Node 20 would not start with this flag.
if (parseInt(process.versions.v8) >= 12) setFlagsFromString('--no-maglev-inlining');

measure<'profile'>('calls', ({ request, channel, watchdog }) => {
  const expected = request.options.seconds ?? 1;
  const profile = new CpuProfile(Math.round(Math.min(1000, Math.max(100, expected * 1000))));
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
      const until = now() + MOST_MS;
      while (profiled < ENOUGH_MS && now() < until && (await again.fresh()));
    },
    report() {
      const costs = new LineCosts();
      profile.addTo(costs, units);
      // The rest went to libraries and to waiting. It belongs to the statements that were marked
      // as calling for longer than their own code ran.
      const rest = Math.max(0, profiled / 1000 - total(costs.all()));
      const claims = new LineCosts()
        .addSites(units, marked)
        .all()
        .map((claim) => ({ ...claim, cost: Math.max(0, claim.cost - costs.of(claim)) }));
      const share = Math.min(MOST_STRETCH, rest / total(claims)) || 0;
      for (const { unit, line, cost } of claims) costs.add(unit, line, cost * share);

      const found = costs.all().filter(({ cost }) => cost > 0);
      sendSources(channel, units, found);
      channel.send({
        type: 'profile',
        seconds: Math.max(profiled / 1000, total(found)) / runs,
        lines: found.map(({ unit, line, cost }) => ({
          file: unit.name,
          line,
          seconds: cost / runs,
        })),
      });
    },
  };
});
