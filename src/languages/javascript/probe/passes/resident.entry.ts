import { subscribe } from 'node:diagnostics_channel';
import { withOwnBuiltins } from '../builtins';
import { measure } from '../measure';
import { garbageMeter, watchThreads } from '../resources/garbage';
import { collectors } from '../resources/heap';
import { sendSources } from '../resources/line-costs';
import { newResidentLog, tellSampler } from '../resources/resident-log';
import type { Unit } from '../runtime';

/** The collector's and the compiler's own work, and freed buffers that the allocator keeps. */
const SLACK = { bytes: 8_000_000, ofGarbage: 0.5 };

const { pid } = process;

measure<'resident'>('calls', ({ request, channel, watchdog }) => {
  const collect = collectors().full;
  const log = newResidentLog();
  const { marks } = log;
  watchdog.give({ resident: log });
  const threads = watchThreads();
  // A statement that starts one has often returned by the time that it grows.
  for (const name of ['worker_threads', 'child_process'])
    subscribe(name, () => (marks[1] = marks[0]!));
  const units: Unit[] = [];
  let garbageOf: ReturnType<typeof garbageMeter>;
  let [sampled, garbageBytes] = [false, 0];

  return {
    timed: true,
    marks,
    loaded: (unit) => units.push(unit),
    begin() {
      // What one collection finalizes, only the next can free.
      collect();
      collect();
      marks.fill(0);
      threads.begin();
      garbageOf = withOwnBuiltins(garbageMeter);
      sampled = tellSampler(log, 'begin');
    },
    end() {
      sampled &&= tellSampler(log, 'end');
      garbageBytes = withOwnBuiltins(() => garbageOf(request.options.peakBytes));
    },
    report() {
      if (!sampled) return;
      const lines = new Map(
        units.flatMap((unit) =>
          unit.sites.map(({ line }, at) => [unit.first + at, { unit, line, cost: 0 }] as const),
        ),
      );
      const rows = Array.from({ length: log.control[1]! }, (_, index) => {
        const [at, bytes, site] = log.samples.subarray(3 * index, 3 * index + 3);
        return { at: at!, bytes: bytes!, running: lines.get(site!) };
      });
      const { probe, slack } = threads.bytes();
      const baseBytes = rows[0]!.bytes;
      sendSources(channel, units, [...new Set(rows.flatMap(({ running }) => running ?? []))]);
      channel.send({
        type: 'resident',
        pid,
        baseBytes,
        samples: rows.map(({ at, bytes, running }) => [
          at,
          bytes - baseBytes,
          running ? [running.unit.name, running.line] : null,
        ]),
        garbageBytes: garbageBytes + probe,
        slackBytes: SLACK.bytes + garbageBytes * SLACK.ofGarbage + slack,
        childBytes: 0,
      });
    },
  };
});
