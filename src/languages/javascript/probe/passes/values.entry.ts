import { LIMITS } from '../../../../core/limits';
import type { RecordedWindow, Recording } from '../../../../core/recording';
import { TOP_OWNER } from '../../../../core/scope';
import { placeOf } from '../../../../core/step';
import { before, shielded } from '../builtins';
import { now } from '../clock';
import { measure } from '../measure';
import { CLOSES, KINDS, OPENS, STEP } from '../site-kinds';
import { Snapshots } from '../values/snapshots';
import { globalsReader, type ModuleGlobals } from './module-globals';

/** Recording stops once this much of the timeout is spent, so that what it has can still be sent. */
const TIME_SHARE = 0.7;
/** While windows are still to come, the first steps end at this share. */
const FIRST_SHARE = 0.15;
/** How many callers are looked at again when a value changes that they may share. */
const NEAREST_CALLERS = 20;
/** Once so many values have been copied for callers, only the nearest one's objects are. */
const CALLER_COPIES = 300_000;

interface KnownSite {
  kind: number;
  file: string;
  place: number;
  function: string;
  /** Indexes into the recording's names. */
  names: number[];
  watched: Watched | undefined;
}

/** A line at some of whose visits a window opens. */
interface Watched {
  file: string;
  line: number;
  /** Known once its file has loaded. */
  place: number | null;
  count: number;
  /** Ascending, with the index of the next to come. */
  visits: number[];
  next: number;
}

type Readers = (() => unknown)[];

interface Frame {
  /** Where it began, and then its latest step, with the way to its variables there. */
  site: KnownSite;
  readers: Readers | undefined;
  /** Its index in the recording, once it or a frame above it has taken a step. */
  index: number | null;
  variables: Map<number, number> | undefined;
}

measure<'values'>('values', ({ request, channel }) => {
  const { steps, windowSteps = 0 } = request.options;
  const lines = (request.options.windows ?? []).map(({ visits, ...line }): Watched => ({
    ...line,
    place: null,
    count: 0,
    visits: [...new Set(visits)].sort((a, b) => a - b),
    next: 0,
  }));
  const windows: RecordedWindow[] = [];
  const snapshots = new Snapshots();
  const recording: Recording = {
    places: [],
    stepFrames: [],
    windows,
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
  const modules = new Map<string, ModuleGlobals>();
  const globalsOf = globalsReader(snapshots);
  const members = {
    reading: false,
    globals: shielded((file: string, names: string[], readers: Readers): void => {
      modules.set(file, { names, readers, index: null, variables: undefined });
    }),
  };
  let [running, stopAt, outputChars, callerCopies] = [false, 0, 0, 0];
  /** How many steps were taken, the step before which recording pauses, and the windows to come. */
  let [taken, until] = [0, steps];
  let [firstSteps, firstEndAt, windowEnd] = [steps, 0, 0];
  let openings = lines.reduce((count, { visits }) => count + visits.length, 0);

  const report = (): void =>
    channel.send({ type: 'values', files: [...files.values()], recording });
  const nameIndex = (name: string): number => {
    if (!names.has(name)) names.set(name, recording.names.push(name) - 1);
    return names.get(name)!;
  };

  function listFrames(): void {
    for (let at = stack.findLastIndex(({ index }) => index !== null) + 1; at < stack.length; at++) {
      const [frame, below] = [stack[at]!, stack[at - 1]];
      const calledFrom = below && below.site.kind & STEP ? below.site.place : null;
      const listed = { name: frame.site.function, caller: below?.index ?? null, calledFrom };
      frame.index = recording.frames.push(listed) - 1;
    }
  }

  /** Records what has changed, and gives whether a variable had another value before. */
  function note(holder: Frame | ModuleGlobals, step: number, seen: Map<number, number>): boolean {
    const { variables, index } = holder;
    let changed = false;
    for (const name of new Set([...seen.keys(), ...(variables?.keys() ?? [])])) {
      const value = seen.get(name);
      if (value === variables?.get(name)) continue;
      recording.changes.push(step, index!, name, value ?? 0);
      changed ||= value !== undefined && variables?.has(name) === true;
    }
    holder.variables = seen;
    return changed;
  }

  function lookAtGlobals(frame: Frame, step: number): boolean {
    const module = modules.get(frame.site.file);
    const seen = new Map(
      module && globalsOf(module).map(([name, at]) => [nameIndex(name), at + 1]),
    );
    if (!module || (module.index === null && seen.size === 0)) return false;
    module.index ??= recording.frames.push({ name: '', caller: null, calledFrom: null }) - 1;
    recording.frames[frame.index!]!.globals = module.index;
    return note(module, step, seen);
  }

  function lookAt(frame: Frame, step: number, fresh = true): boolean {
    const { site, readers = [] } = frame;
    const seen = new Map<number, number>();
    site.names.forEach((name, at) => {
      let value: unknown;
      try {
        value = readers[at]!();
      } catch {
        // It is not yet initialised.
        return;
      }
      seen.set(name, 1 + snapshots.take(value, fresh));
    });
    return note(frame, step, seen);
  }

  const finish = shielded((): void => {
    report();
    channel.close();
  });

  const record = shielded((step: number, frame: Frame): void => {
    const last = windows.at(-1);
    const opens = step >= firstSteps && (!last || step > last.step + last.places.length);
    if (opens) {
      const visits = lines.flatMap(({ place, count }): RecordedWindow['visits'] =>
        place === null ? [] : [[place, count]],
      );
      windows.push({ step, visits, places: [], stepFrames: [] });
    }
    listFrames();
    const stretch = windows.at(-1) ?? recording;
    stretch.places.push(frame.site.place);
    stretch.stepFrames.push(frame.index!);
    snapshots.nextStep();
    const isFirst = frame.variables === undefined;
    const changed = [lookAt(frame, step), lookAtGlobals(frame, step)].includes(true);
    const { mutated, copies } = snapshots;
    // A caller may hold the object that changed, or share the variable.
    const callers = changed || mutated ? NEAREST_CALLERS : Number(isFirst);
    for (const caller of stack.slice(opens ? 0 : -1 - callers, -1)) {
      const isDue = callerCopies < CALLER_COPIES || caller === stack.at(-2);
      lookAt(caller, step, opens || ((mutated || isFirst) && isDue));
      if (opens) lookAtGlobals(caller, step);
    }
    callerCopies += snapshots.copies - copies;
  });

  /** Between windows it calls no built-in, so that it is quick and needs no shield. */
  function take(site: KnownSite, readers?: Readers): void {
    if (site.kind & CLOSES) stack.length -= stack.length > 0 ? 1 : 0;
    // A test's function may be measured from the middle of frames that began earlier.
    else if (site.kind & OPENS || stack.length === 0)
      stack[stack.length] = { site, readers, index: null, variables: undefined };
    if (!(site.kind & STEP)) return;
    const step = taken++;
    const frame = stack[stack.length - 1]!;
    const { watched } = site;
    frame.site = site;
    frame.readers = readers;
    if (watched && watched.visits[watched.next] === watched.count + 1) {
      watched.next++;
      openings--;
      windowEnd = step + windowSteps;
      if (windowEnd > until) until = windowEnd;
    }
    if (step > 0 && step < firstSteps && openings > 0 && now() > firstEndAt) {
      firstSteps = step;
      until = windowEnd;
    }
    if (step >= until && openings === 0) finish();
    if ((step < until || step % 1024 === 0) && now() > stopAt) finish();
    if (step < until) record(step, frame);
    if (watched) watched.count++;
  }

  const keepOutput = shielded((stream: 'stdout' | 'stderr', chunk: string | Uint8Array): void => {
    const written = typeof chunk === 'string' ? chunk : Buffer.from(chunk).toString();
    const text = written.slice(0, LIMITS.outputBytes - outputChars);
    outputChars += text.length;
    recording.output.push({ step: recording.places.length, stream, text });
  });

  for (const stream of ['stdout', 'stderr'] as const) {
    before(process[stream], ['write'], (given) => {
      if (running && taken <= firstSteps && outputChars < LIMITS.outputBytes)
        keepOutput(stream, given[0] as string | Uint8Array);
    });
  }

  return {
    members,
    step: (site, readers?: Readers) => members.reading && take(sites[site]!, readers),
    loaded(unit) {
      files.set(unit.file, unit.name);
      const source = [...files.keys()].indexOf(unit.file);
      const own = lines.filter(({ file }) => file === unit.name);
      for (const watched of own) watched.place = placeOf(source, watched.line);
      unit.sites.forEach((site, at) => {
        sites[unit.first + at] = {
          kind: KINDS[site.kind],
          file: unit.file,
          place: placeOf(source, site.line),
          function: (unit.outline.functions[site.owner] ?? TOP_OWNER).name,
          names: site.names?.map(nameIndex) ?? [],
          watched: own.find(({ line }) => line === site.line),
        };
      });
    },
    importing: (active) => (members.reading = running && !active),
    begin() {
      stopAt = now() + request.timeoutSeconds * 1000 * TIME_SHARE;
      firstEndAt = now() + request.timeoutSeconds * 1000 * FIRST_SHARE;
      members.reading = running = true;
    },
    end: () => (members.reading = running = false),
    report,
  };
});
