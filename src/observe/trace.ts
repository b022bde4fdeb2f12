import type { Path, Trace, Unseen } from '../core/actual';
import { byCell } from '../core/cells';
import { groupBy } from '../core/lists';
import { sum } from '../core/numbers';
import type { Source } from '../core/outline';
import { functionAt, scopeFilter, targetRange, wholeName } from '../core/scope';
import { lineOf, placeOf, sourceOf, type Place } from '../core/step';
import type { SiteKind } from '../languages/passes';
import { measuresTopLevel, type Entry } from '../languages/project';
import type { OptionsOf } from '../languages/protocol';
import { foldEvents, siteTable, takesStep } from './fold-events';
import { handOver, type HandOver } from './hand-over';
import type { AnyPassResult, PassResult } from './pass';

type Traced = Pick<PassResult<'trace'>, 'sent' | 'events' | 'ended'>;

export interface ReadTrace {
  trace: Trace;
  sources: Source[];
  /** The target function's name in the outline. */
  function: string | null;
}

interface Site {
  file: string;
  line: number;
  kind: SiteKind;
}

const isStep = (site: Site | undefined): site is Site => takesStep(site?.kind);

/** Turns the `trace` pass's events into a trace. `own` is the target file, as far as it is known. */
export function readTrace(result: Traced, own: Source, entry: Entry, maxSteps: number): ReadTrace {
  const sites: Site[] = [];
  for (const { file, first, sites: batch } of result.sent.sites) {
    batch.forEach(([line, kind], offset) => (sites[first + offset] = { file, line, kind }));
  }
  const threads = [...new Set([0, ...result.events.keys()])].sort((a, b) => a - b);
  const totals = threads.map((thread) => siteTotals(result, thread, sites.length));
  const ran = sites.flatMap((site, id) =>
    isStep(site) && totals.some((counts) => counts[id]! > 0) ? [id] : [],
  );
  const sources = sourcesOf(result, own, new Set(ran.map((id) => sites[id]!.file)));
  const numbers = new Map(sources.map(({ file }, index) => [file, index]));
  const places = sites.map(({ file, line }) => placeOf(numbers.get(file) ?? 0, line));

  const inOwnFile = (id: number): boolean => isStep(sites[id]) && sites[id].file === own.file;
  const eventsOf = (thread: number): Int32Array => result.events.get(thread) ?? new Int32Array();
  const firstOwn = threads.map((thread) => eventsOf(thread).find(inOwnFile)).find(Boolean);
  const name = measuresTopLevel(entry)
    ? null
    : targetFunctionName(
        sources[0]!,
        result.sent.entered.at(-1)?.function ?? entry.function,
        firstOwn === undefined ? undefined : sites[firstOwn]!.line,
      );
  const hitsOf = (onPath: (id: number) => number): Trace['hits'] => {
    const byPlace = new Map<Place, Trace['hits'][number]>();
    for (const id of ran) {
      const line = byPlace.get(places[id]!) ?? { place: places[id]!, hits: 0, threadHits: 0 };
      line.hits += onPath(id);
      line.threadHits += sum(totals.map((counts) => counts[id]!)) - onPath(id);
      byPlace.set(line.place, line);
    }
    return [...byPlace.values()].sort((a, b) => a.place - b.place);
  };
  const callerHits = hitsOf((id) => totals[0]![id]!);
  const range = targetRange(sources[0]!, name, callerHits);

  const passes = scopeFilter(entry.function === null ? 'file' : 'function', range);
  const handed = callerHits.some((line) => line.hits > 0 && passes(line.place))
    ? null
    : handOver(
        result.events,
        result.sent.taskOrder.flatMap((message) => message.threads),
        (id) => sites[id]?.kind,
        (id) => isStep(sites[id]) && passes(places[id]!),
      );
  const hits = handed === null ? callerHits : hitsOf(handedHits(result, handed, sites.length));
  const table = siteTable(
    Array.from(sites, (site) => site?.kind),
    places,
    range,
  );
  const [path, ...others] = threads.map((thread) => {
    const events = thread === 0 ? handed?.events : handed?.left.get(thread);
    return foldEvents(events ?? eventsOf(thread), table, maxSteps);
  });
  const threadPaths = others.filter(({ places: steps }) => steps.length > 0);
  const ownLines = ({ places: steps }: Path): number[] => {
    const own = sources.length === 1 ? steps : steps.filter((step) => sourceOf(step) === 0);
    return own.length > maxSteps ? own.slice(0, maxSteps) : own;
  };

  const lines = ownLines(path!);
  const steps = sum(hits.filter(({ place }) => sourceOf(place) === 0).map((line) => line.hits));
  const trace: Trace = {
    lines,
    steps,
    truncated: steps > lines.length,
    threads: threadPaths.map(ownLines).filter((thread) => thread.length > 0),
    projectSteps: sum(hits.map((line) => line.hits)),
    path: path!,
    threadPaths,
    hits,
    recorder: 'probe',
    partial: result.ended === 'crashed' && wasBuffering(result),
  };
  if (handed !== null) trace.handedOver = true;
  const unseen = unseenCode(result.sent.unseen);
  if (unseen.length > 0) trace.unseen = unseen;
  return { trace, sources, function: name };
}

function wasBuffering({ sent: { buffering }, events }: Traced): boolean {
  const written = events.get(0)?.length ?? 0;
  return buffering.at(-1)?.on === true && buffering.some(({ after = 0 }) => written >= after);
}

/** How often each site was passed in the tasks that were handed over. */
function handedHits(result: Traced, { left }: HandOver, count: number): (id: number) => number {
  const totals = [...left].map(([thread, kept]) => {
    const counts = siteTotals(result, thread, count);
    for (const id of kept) counts[id]!--;
    return counts;
  });
  return (id) => sum(totals.map((counts) => counts[id]!));
}

/** What a later pass needs to follow the same threads as this trace's path. */
export function handedTasks(
  { handedOver, path }: Trace,
  sources: Source[],
): OptionsOf<'values'>['tasks'] {
  if (!handedOver) return undefined;
  const outermost = new Set(path.places.filter((_, index) => path.depths[index] === 1));
  return [...outermost].map((place) => [sources[sourceOf(place)]!.file, lineOf(place)]);
}

/** Each piece of code once, with the first reason that the probe gave for it. */
function unseenCode(unseen: Unseen[]): Unseen[] {
  const pieces = groupBy(unseen, (one) => JSON.stringify([one.file, one.function, one.lines]));
  return [...pieces.values()].map(([first]) => first!);
}

function siteTotals(result: Traced, thread: number, siteCount: number): Float64Array {
  const totals = new Float64Array(siteCount);
  const events = result.events.get(thread) ?? [];
  for (let index = 0; index < events.length; index++) totals[events[index]!]!++;
  const reported = result.sent.hits.find((message) => message.thread === thread);
  // After a kill, either of the two may be the later.
  for (const [id, count] of reported?.hits ?? []) totals[id] = Math.max(totals[id] ?? 0, count);
  return totals;
}

/** The target file, then the named files that the probe sent, in the order of their names. */
export function sourcesOf(
  result: Pick<AnyPassResult, 'sent'>,
  own: Source,
  files: Set<string>,
): Source[] {
  const sent = new Map(result.sent.source.map((source) => [source.file, source]));
  const others = [...files]
    .filter((file) => file !== own.file)
    .sort()
    .sort(byCell);
  return [
    sent.get(own.file) ?? own,
    ...others.map((file) => {
      const source = sent.get(file);
      if (source === undefined) throw new Error(`The probe named ${file} but did not send it.`);
      return source;
    }),
  ];
}

export function targetFunctionName(
  source: Source,
  name: string | null,
  firstLine?: number,
): string | null {
  if (name === null) return (firstLine && functionAt(source, firstLine)?.name) || null;
  return wholeName(source.outline.functions, name, source.file);
}
