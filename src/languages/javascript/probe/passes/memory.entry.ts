import { measure } from '../measure';
import { LineCosts, sendSources } from '../resources/line-costs';
import { Pace } from '../resources/pace';
import { Peak } from '../resources/peak';
import { residentRise } from '../resources/process';
import type { Unit } from '../runtime';

// Taken now, because a program may replace it.
const { pid } = process;

measure<'memory'>('memory', ({ request, channel, watchdog }) => {
  const units: Unit[] = [];
  const peak = new Peak(request.options);
  const pace: Pace = new Pace(request.options, watchdog, (site) =>
    pace.running ? peak.look(pace, site) : pace.idle(),
  );
  const { pause } = pace;
  let risen = (): number => 0;
  let residentBytes = 0;

  return {
    step: pace.step,
    marks: pace.cells,
    members: {
      sized: pace.sized,
      held<T>(value: T, site: number): T {
        pause(site);
        return value;
      },
    },
    loaded(unit) {
      units.push(unit);
      pace.add(unit);
    },
    begin() {
      // What one collection finalizes, only the next can free.
      for (let turn = 0; turn < 2; turn++) peak.reset();
      ({ risen } = residentRise());
      pace.begin();
      // Those readings left garbage, which a collection that has already begun would keep.
      for (let turn = 0; turn < 2; turn++) peak.reset();
    },
    end() {
      peak.end(pace);
      residentBytes = risen();
    },
    report() {
      const at = new LineCosts().addSites(units, { [peak.site]: 1 }).all();
      sendSources(channel, units, at);
      const isSampled = pace.skipped || peak.deferred;
      channel.send({
        type: 'memory',
        // The error is a share of the peak, and no share of 0 would reach what may have been missed.
        peakBytes: isSampled && peak.bytes === 0 ? 1 : peak.bytes,
        residentBytes,
        pid,
        curve: {
          points: peak.curve.points(peak.time),
          peakAt: at[0] ? { file: at[0].unit.name, line: at[0].line } : null,
        },
        sampled: isSampled ? { error: peak.error } : undefined,
      });
    },
  };
});
