/** Says which inputs are worth varying, from the statements that they ran. */
import type { Source, Statement } from '../../core/outline';
import type { Datum } from '../../languages/inputs';
import type { Syntax } from '../../languages/language';
import type { Trial } from '../../languages/trial';
import { SIDES, type Both, type Side } from '../format';
import { changedFunctions, changedLines, holdsLine, markedIn } from '../versions/changes';
import type { FilePair } from '../versions/types';

/** A statement of a changed function, in one version. */
interface Target {
  isChanged: boolean;
  /** The statements that decide whether it runs, the nearest first. */
  guards: Target[];
  /** The literals in its own text. */
  constants: Datum[];
  /** How many inputs ran it. */
  hits: number;
}

/** The statements of the changed functions that an input ran. */
export type Route = readonly Target[];

/** A statement that no input has run, though some came to the test before it. */
export interface Goal {
  guard: Target;
  constants: Datum[];
}

const CHANGED_WEIGHT = 4;
const MOST_GUARDS = 3;
const MOST_CONSTANTS = 6;

/** Those before it in its block that may leave it, then the one around it, and so on outward. */
function guardsOf(statement: Statement, all: readonly Statement[]): Statement[] {
  const { parent, owner, arm, line } = statement;
  const before = all.filter(
    (other) =>
      other.owner === owner && other.parent === parent && other.arm === arm && other.line < line,
  );
  const around = parent === null ? [] : [all[parent]!, ...guardsOf(all[parent]!, all)];
  return [...before.filter(({ kind }) => kind !== 'simple').reverse(), ...around];
}

export class Steering {
  /** By version, file and line. */
  private readonly targets = new Map<string, Target>();

  /** `loaded` gives the files that a version has loaded. */
  constructor(
    pairs: readonly FilePair[],
    syntax: Syntax,
    loaded: (side: Side) => ReadonlyMap<string, Source>,
  ) {
    for (const pair of pairs) {
      const [functions, lines] = [changedFunctions(pair, syntax), changedLines(pair.text)];
      for (const side of SIDES) {
        const source = loaded(side).get(pair.file[side]);
        const all = source?.outline.statements ?? [];
        const own = markedIn(source).filter(({ line }) =>
          functions.some((one) => holdsLine(one[side], line)),
        );
        const constants = own.length > 0 ? syntax.inputs.findConstants(pair.text[side]) : [];
        const keyOf = ({ line }: Statement): string => `${side} ${pair.file[side]} ${line}`;
        for (const statement of own) {
          const holds = (line: number): boolean =>
            line >= statement.line && line <= statement.headerEnd;
          if (this.targets.has(keyOf(statement))) continue;
          this.targets.set(keyOf(statement), {
            isChanged: [...lines[side]].some(holds),
            guards: guardsOf(statement, all).flatMap((one) => this.targets.get(keyOf(one)) ?? []),
            constants: constants.filter(({ line }) => holds(line)).map(({ datum }) => datum),
            hits: 0,
          });
        }
      }
    }
  }

  routeOf(trials: Both<Trial>): Route {
    return SIDES.flatMap((side) =>
      Object.entries(trials[side].lines).flatMap(([file, lines]) =>
        lines.flatMap((line) => this.targets.get(`${side} ${file} ${line}`) ?? []),
      ),
    );
  }

  count(route: Route): void {
    for (const target of route) target.hits++;
  }

  /** High for an input that ran what few others did, and above all if that is part of the change. */
  weightOf(route: Route): number {
    const weights = route.map(
      ({ isChanged, hits }) => (isChanged ? CHANGED_WEIGHT : 1) / Math.sqrt(hits || 1),
    );
    return Math.max(0.01, ...weights);
  }

  /** Those in the change first. */
  goals(): Goal[] {
    return [...this.targets.values()]
      .filter(({ hits, guards }) => hits === 0 && (guards[0]?.hits ?? 0) > 0)
      .sort((a, b) => Number(b.isChanged) - Number(a.isChanged))
      .map(({ guards }) => ({
        guard: guards[0]!,
        constants: guards
          .slice(0, MOST_GUARDS)
          .flatMap(({ constants }) => constants)
          .slice(0, MOST_CONSTANTS),
      }));
  }
}
