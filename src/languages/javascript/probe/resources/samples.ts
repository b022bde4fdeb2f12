/** Reads V8's profiles as the project's lines and stacks. */
import type { Profiler, Runtime } from 'node:inspector';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { originalPositionFor, LEAST_UPPER_BOUND, TraceMap } from '@jridgewell/trace-mapping';
import type { Frame } from '../../../../core/actual';
import { orNothing } from '../../../../core/errors';
import { sum } from '../../../../core/numbers';
import type { OutlineFunction } from '../../../../core/outline';
import { TOP_OWNER } from '../../../../core/scope';
import { bundlePath } from '../bundles';
import type { Unit } from '../runtime';
import { LineCosts } from './line-costs';

const PROBE_FOLDER = path.dirname(bundlePath('profile')) + path.sep;
const INLINE_MAP = '//# sourceMappingURL=data:';
/** V8 follows a stack this far from its top. */
const DEEPEST = 250;
const DEEP: Frame = { kind: 'group', name: '(deep calls)', file: '', line: 0 };

/** From and to, on the profiler's clock. */
export type Span = readonly [number, number];

export interface Stack {
  frames: Frame[];
  seconds: number;
}

type Owner = Pick<OutlineFunction, 'name' | 'line'>;

/** A function of the project's that is running, and the one that it has called outside it. */
interface Running {
  unit: Unit;
  owner: Owner;
  callee?: string;
}

export const projectFrame = (unit: Unit, { name, line }: Owner): Frame => ({
  kind: 'project',
  name,
  file: unit.name,
  line,
});

/** The function that begins on a line. One with no steps is a part of the function around it. */
function functionOn({ outline }: Unit, line: number, name: string): OutlineFunction | undefined {
  const here = outline.functions.filter((fn) => fn.startLine <= line && line <= fn.headerEnd);
  return (
    here.find((fn) => `.${fn.name}`.endsWith(`.${name}`)) ??
    here.at(-1) ??
    outline.functions.findLast((fn) => fn.startLine <= line && line <= fn.endLine)
  );
}

/** The statement that most likely called a library, which V8 does not say. */
function callingLine({ unit: { outline }, owner, callee = '' }: Running): number | undefined {
  const index = owner === TOP_OWNER ? null : outline.functions.findIndex((fn) => fn === owner);
  const own = outline.statements.filter((it) => it.owner === index && it.calls.length > 0);
  return (own.find(({ calls }) => calls.includes(callee)) ?? own[0])?.line;
}

/** The seconds within `spans`, by node. */
function secondsByNode(profile: Profiler.Profile, spans?: Span[]): Map<number, number> {
  const { nodes, samples = [], timeDeltas = [] } = profile;
  const collector = nodes.find((node) => node.callFrame.functionName === '(garbage collector)')?.id;
  const found = new Map<number, number>();
  let [running, time] = [0, profile.startTime];
  samples.forEach((id, at) => {
    // A collection has no stack. It is charged to the code that was running when it began.
    if (id !== collector) running = id;
    const before = time;
    time += timeDeltas[at]!;
    const overlaps = (spans ?? [[before, time]]).map(([from, to]) =>
      Math.max(0, Math.min(to, time) - Math.max(from, before)),
    );
    found.set(running, (found.get(running) ?? 0) + sum(overlaps) / 1e6);
  });
  return found;
}

export class Samples {
  /** The time of the project's own lines, built-ins included and libraries not. */
  readonly own = new LineCosts();
  /** The libraries' time, on the lines that seem to have called them. */
  readonly libraries = new LineCosts();
  readonly stacks: Stack[] = [];
  /** Spent by the probe, as in loading a thread's files, with none of the project's code running. */
  probeSeconds = 0;
  private readonly byFile: Map<string, Unit>;
  private readonly maps = new Map<string, TraceMap | null>();

  /** `sourceMapOf` gives the address of a script's map, where that may not be in the unit's code. */
  constructor(
    units: Unit[],
    private readonly sourceMapOf?: (scriptId: string) => string | undefined,
  ) {
    this.byFile = new Map(units.map((unit) => [unit.file, unit]));
  }

  add(profile: Profiler.Profile, spans?: Span[]): void {
    const seconds = secondsByNode(profile, spans);
    const nodes = new Map(profile.nodes.map((node) => [node.id, node]));
    const visit = (
      id: number,
      below: Frame[],
      depth: number,
      inProbe: boolean,
      caller?: Running,
    ): void => {
      const { callFrame, positionTicks = [], children = [] } = nodes.get(id)!;
      const { url, functionName: name, lineNumber, columnNumber } = callFrame;
      const file = (url.startsWith('file:') && orNothing(() => fileURLToPath(url))) || url;
      const unit = this.byFile.get(file);
      const probing = path.isAbsolute(file) ? file.startsWith(PROBE_FOLDER) : inProbe;
      const isModule = name === '' && lineNumber <= 0 && columnNumber <= 0;
      const line = unit && !isModule && this.written(unit, callFrame, lineNumber + 1, columnNumber);
      const top = unit?.stepsAtTop && TOP_OWNER;
      const owner = (line ? functionOn(unit, line, name) : undefined) ?? top;
      let [frames, running] = [below, caller];
      if (unit && owner) {
        running = { unit, owner };
        if (caller?.owner !== owner || caller.callee !== undefined)
          frames = [...below, projectFrame(unit, owner)];
      } else if (caller && !unit && !probing) {
        running = { callee: name, ...caller };
        const library = { name: name || '(anonymous)', file, line: lineNumber + 1 };
        frames = [...below, { kind: 'library', ...library }];
      }
      const own = seconds.get(id) ?? 0;
      const ticks = sum(positionTicks.map((at) => at.ticks));
      for (const at of unit && own > 0 ? positionTicks : []) {
        const written = this.written(unit!, callFrame, at.line, 0);
        if (written !== null) this.own.add(unit!, written, (own * at.ticks) / ticks);
      }
      if (running && own > 0) {
        const from = !unit && callingLine(running);
        if (from) this.libraries.add(running.unit, from, own);
        this.stacks.push({ frames: depth > DEEPEST ? [DEEP, ...frames] : frames, seconds: own });
      } else if (probing) this.probeSeconds += own;
      for (const child of children) visit(child, frames, depth + 1, probing, running);
    };
    if (profile.nodes[0]) visit(profile.nodes[0].id, [], 0, false);
  }

  /** A line that V8 ran, as a line of the text that is shown. */
  private written(unit: Unit, frame: Runtime.CallFrame, line: number, column: number) {
    const key = `${frame.scriptId} ${unit.file}`;
    if (!this.maps.has(key)) this.maps.set(key, this.mapOf(unit, frame.scriptId));
    const map = this.maps.get(key);
    if (!map) return line;
    const near = (at: number): number | null =>
      originalPositionFor(map, { line, column: at, bias: LEAST_UPPER_BOUND }).line;
    return line > 0 ? (near(Math.max(0, column)) ?? near(0)) : null;
  }

  private mapOf({ code, format, text }: Unit, scriptId: string): TraceMap | null {
    const at = code.lastIndexOf(INLINE_MAP);
    if (format !== 'source' && at < 0) return null;
    const address = this.sourceMapOf?.(scriptId) ?? (at < 0 ? '' : code.slice(at));
    const encoded = /data:.*?base64,(.*)/.exec(address)?.[1];
    // A map that came with the file points at some other source, not at the text that is shown.
    if (!encoded || text.includes(encoded)) return null;
    return new TraceMap(Buffer.from(encoded, 'base64').toString());
  }
}
