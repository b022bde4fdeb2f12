/** The resident memory through a call, read by the watchdog's thread into shared arrays. */
import { residentGauge } from './process';

const PERIOD_MS = 2;
/** The sampler lets its thread's other work run this often. */
const SPELL_MS = 100;
/** Past this many, each sample is merged into the last. */
const MOST_SAMPLES = 200_000;
const ANSWER_MS = 5000;

/** The main thread asks with `begin` and `end`, and the sampler answers with the state after. */
const STATE = { idle: 0, begin: 1, running: 2, end: 3, ended: 4 };

export interface ResidentLog {
  /** The site that is calling, and the one that last started a thread or a process. */
  marks: Int32Array;
  /** The state, and the number of samples. */
  control: Int32Array;
  /** For each sample: its time, the resident bytes, and a site. */
  samples: Float64Array;
}

export const newResidentLog = (): ResidentLog => ({
  marks: new Int32Array(new SharedArrayBuffer(8)),
  control: new Int32Array(new SharedArrayBuffer(8)),
  samples: new Float64Array(new SharedArrayBuffer(24 * MOST_SAMPLES)),
});

function enter(control: Int32Array, state: number): void {
  Atomics.store(control, 0, state);
  Atomics.notify(control, 0);
}

/** Returns once the sampler has taken its first or its last sample. False if it never did. */
export function tellSampler({ control }: ResidentLog, to: 'begin' | 'end'): boolean {
  enter(control, STATE[to]);
  return Atomics.wait(control, 0, STATE[to], ANSWER_MS) !== 'timed-out';
}

export function followResident({ marks, control, samples }: ResidentLog): void {
  let gauge: ReturnType<typeof residentGauge> | undefined;
  let site = 0;
  const add = (bytes: number): void => {
    const isFull = control[1] === MOST_SAMPLES;
    const at = 3 * (isFull ? MOST_SAMPLES - 1 : control[1]!++);
    samples.set([Date.now(), Math.max(bytes, samples[at + 1]!), site], at);
  };
  // The first reading is slow, and takes memory of its own.
  residentGauge();
  const spell = (): void => {
    for (const until = Date.now() + SPELL_MS; Date.now() < until;) {
      const state = Atomics.load(control, 0);
      if (state === STATE.begin) add((gauge = residentGauge()).base);
      else if (gauge) {
        // What rose since the last sample belongs to the call that ended, if none runs now.
        const calling = marks[0] || marks[1]!;
        site = calling || site;
        add(gauge.read());
        site = calling;
      }
      if (state === STATE.end) return enter(control, STATE.ended);
      if (state === STATE.begin) enter(control, STATE.running);
      else Atomics.wait(control, 0, state, gauge ? PERIOD_MS : SPELL_MS);
    }
    setImmediate(spell);
  };
  spell();
}
