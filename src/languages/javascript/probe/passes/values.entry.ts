import { LIMITS } from '../../../../core/limits';
import type { Recording } from '../../../../core/recording';
import { placeOf } from '../../../../core/step';
import { before, shielded } from '../builtins';
import { now } from '../clock';
import { measure } from '../measure';
import { CLOSES, KINDS, OPENS, STEP } from '../site-kinds';
import { Snapshots } from '../values/snapshots';

/** Recording stops once this much of the timeout is spent, so that what it has can still be sent. */
const TIME_SHARE = 0.7;

interface KnownSite {
  kind: number;
  place: number;
  function: string;
  /** Indexes into the recording's names. */
  names: number[];
}

interface Frame {
  name: string;
  /** Its index in the recording, once it or a frame above it has taken a step. */
  index: number | null;
  place: number | null;
  variables: Map<number, number>;
}

measure<'values'>('values', ({ request, channel }) => {
  const wanted = request.options.steps;
  const snapshots = new Snapshots();
  const recording: Recording = {
    places: [],
    stepFrames: [],
    frames: [],
    names: [],
    values: snapshots.values,
    changes: [],
    output: [],
  };
  const files = new Map([[request.file, '']]);
  const names = new Map<string, number>();
  const sites: KnownSite[] = [];
  const stack: Frame[] = [];
  const members = { reading: false };
  let [running, stopAt, outputChars] = [false, 0, 0];

  const report = (): void =>
    channel.send({ type: 'values', files: [...files.values()], recording });
  const nameIndex = (name: string): number => {
    if (!names.has(name)) names.set(name, recording.names.push(name) - 1);
    return names.get(name)!;
  };

  function listFrames(): void {
    for (let at = stack.findLastIndex(({ index }) => index !== null) + 1; at < stack.length; at++) {
      const { index: caller = null, place: calledFrom = null } = stack[at - 1] ?? {};
      stack[at]!.index = recording.frames.push({ name: stack[at]!.name, caller, calledFrom }) - 1;
    }
  }

  function takeStep(site: KnownSite, readers: (() => unknown)[]): void {
    if (recording.places.length === wanted || now() > stopAt) {
      report();
      channel.close();
    }
    listFrames();
    const frame = stack.at(-1)!;
    const step = recording.places.push((frame.place = site.place)) - 1;
    recording.stepFrames.push(frame.index!);
    const seen = new Map<number, number>();
    site.names.forEach((name, at) => {
      let value: unknown;
      try {
        value = readers[at]!();
      } catch {
        // It is not yet initialised.
        return;
      }
      seen.set(name, 1 + snapshots.take(value));
    });
    for (const name of new Set([...seen.keys(), ...frame.variables.keys()])) {
      const value = seen.get(name);
      if (value !== frame.variables.get(name))
        recording.changes.push(step, frame.index!, name, value ?? 0);
    }
    frame.variables = seen;
  }

  const take = shielded((site: KnownSite, readers: (() => unknown)[] = []): void => {
    if (site.kind & CLOSES) stack.pop();
    // A test's function may be measured from the middle of frames that began earlier.
    else if (site.kind & OPENS || stack.length === 0) {
      stack.push({ name: site.function, index: null, place: null, variables: new Map() });
    }
    if (site.kind & STEP) takeStep(site, readers);
  });

  const keepOutput = shielded((stream: 'stdout' | 'stderr', chunk: string | Uint8Array): void => {
    const written = typeof chunk === 'string' ? chunk : Buffer.from(chunk).toString();
    const text = written.slice(0, LIMITS.outputBytes - outputChars);
    outputChars += text.length;
    recording.output.push({ step: recording.places.length, stream, text });
  });

  for (const stream of ['stdout', 'stderr'] as const) {
    before(process[stream], ['write'], (given) => {
      if (running && outputChars < LIMITS.outputBytes)
        keepOutput(stream, given[0] as string | Uint8Array);
    });
  }

  return {
    members,
    step: (site, readers?: (() => unknown)[]) => members.reading && take(sites[site]!, readers),
    loaded(unit) {
      files.set(unit.file, unit.name);
      const source = [...files.keys()].indexOf(unit.file);
      unit.sites.forEach((site, at) => {
        sites[unit.first + at] = {
          kind: KINDS[site.kind],
          place: placeOf(source, site.line),
          function: unit.outline.functions[site.owner]!.name,
          names: site.names?.map(nameIndex) ?? [],
        };
      });
    },
    importing: (active) => (members.reading = running && !active),
    begin() {
      stopAt = now() + request.timeoutSeconds * 1000 * TIME_SHARE;
      members.reading = running = true;
    },
    end: () => (members.reading = running = false),
    report,
  };
});
