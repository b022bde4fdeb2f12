import type { Channel } from '../channel';
import type { Unit } from '../runtime';

/** For each line that takes steps, the first line of the statement that it belongs to. */
function statementLines({ outline: { statements, functions }, stepsAtTop }: Unit): number[] {
  const lines: number[] = [];
  const begun = new Set<number>();
  for (const { owner, line, startLine, endLine } of statements) {
    if (owner === null && !stepsAtTop) continue;
    if (owner !== null && !begun.has(owner)) {
      // Entering and leaving a function cost something too, which its first statement bears.
      begun.add(owner);
      const fn = functions[owner]!;
      for (let at = fn.startLine; at <= fn.endLine; at++) {
        if (lines[at] === undefined || (at > fn.line && at < fn.endLine)) lines[at] = line;
      }
    }
    for (let at = startLine; at <= endLine; at++) lines[at] = line;
  }
  return lines;
}

export interface LineCost {
  unit: Unit;
  line: number;
  cost: number;
}

/** Adds up costs by statement, over any number of loads of the same files. */
export class LineCosts {
  private readonly lines = new Map<string, number[]>();
  private readonly costs = new Map<string, LineCost>();

  /** False if the line takes no steps. */
  add(unit: Unit, anyLine: number, cost: number): boolean {
    if (!this.lines.has(unit.file)) this.lines.set(unit.file, statementLines(unit));
    const line = this.lines.get(unit.file)![anyLine];
    if (line === undefined) return false;
    const key = `${line} ${unit.file}`;
    this.costs.set(key, { unit, line, cost: cost + (this.costs.get(key)?.cost ?? 0) });
    return true;
  }

  /** Adds each site's entry in a table. */
  addSites(units: Unit[], table: Record<number, number>): this {
    for (const unit of units) {
      unit.sites.forEach(({ line }, at) => {
        const cost = table[unit.first + at];
        if (cost) this.add(unit, line, cost);
      });
    }
    return this;
  }

  of({ unit, line }: LineCost): number {
    return this.costs.get(`${line} ${unit.file}`)?.cost ?? 0;
  }

  all(): LineCost[] {
    return [...this.costs.values()];
  }
}

/** Sends the target file, and each other that has a cost. */
export function sendSources(channel: Channel, units: Unit[], costs: LineCost[]): void {
  const named = new Set([channel.request.file, ...costs.map(({ unit }) => unit.file)]);
  for (const { file, name, text, outline } of units) {
    if (named.delete(file)) channel.send({ type: 'source', file: name, text, outline });
  }
}
