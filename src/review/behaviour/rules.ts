/** What counts as a difference in one review, from what the user said and from the change itself. */
import { lastName } from '../../core/scope';
import { codeOf, namesIn } from '../../core/words';
import type { Syntax } from '../../languages/language';
import type { Trial } from '../../languages/trial';
import { onBothSides, SIDES, type Both } from '../format';
import type { ReviewSpec } from '../spec';
import { changedFunctions, documentedText, holdsLine } from '../versions/changes';
import { placedFunctions, type Placed } from '../versions/changes';
import type { FilePair, Versions } from '../versions/types';
import { Acceptance } from './acceptance';
import { ordersOnPurpose } from './key-order';
import { refusalRule } from './refusals';
import type { Rules } from './structure';
import { DEFAULT_TOLERANCE } from './tolerance';

export interface ReviewRules extends Pick<Rules, 'tolerance' | 'ignoreFields' | 'reworked'> {
  acceptance?: Acceptance;
  /** The names of the changed files' functions and classes. */
  ownNames?: ReadonlySet<string>;
  /** Whether the original, in this trial, put these keys in their order on purpose. */
  isOrdered?: (old: Trial, keys: string[]) => boolean;
  /** Whether the original raised on purpose, so that the new version must raise the same. */
  isRefused?: (trials: Both<Trial>) => boolean;
}

interface Own extends Placed {
  file: string;
  /** With the comment above it. */
  text: () => string;
  names: ReadonlySet<string>;
  isChanged: boolean;
  isOld: boolean;
}

function functionsIn(pair: FilePair, syntax: Syntax): Own[] {
  const changed = new Set(changedFunctions(pair, syntax).map(({ name }) => name));
  return SIDES.flatMap((side) => {
    const [file, whole] = [pair.file[side], pair.text[side]];
    return placedFunctions(whole, file, syntax).map((found): Own => {
      const own = whole.slice(found.from, found.to);
      const [names, isChanged] = [new Set(namesIn(codeOf(own))), changed.has(found.name)];
      const text = (): string => documentedText(whole, found);
      return { ...found, file, text, names, isChanged, isOld: side === 'old' };
    });
  });
}

/** The top-level names that one version defines or imports in a way that the other does not. */
function redefinedIn({ text }: FilePair, { inputs }: Syntax): string[] {
  const statements = onBothSides(
    (side) =>
      new Map(
        inputs
          .findStatements(text[side])
          .map(({ from, to, names }) => [text[side].slice(from, to), names]),
      ),
  );
  return SIDES.flatMap((side) =>
    [...statements[side]].flatMap(([own, names]) =>
      SIDES.every((each) => statements[each].has(own)) ? [] : names,
    ),
  );
}

/**
 * The private names in the changed functions, and in those that use something changed. Any other
 * private field means in one version what it means in the other.
 */
function reworkedNames(functions: readonly Own[], redefined: readonly string[]): Set<string> {
  const own = functions.filter(({ isChanged }) => isChanged).map(({ name }) => lastName(name));
  const changed = [...own, ...redefined];
  const touched = functions.filter(
    (one) =>
      one.isChanged || changed.some((name) => name !== lastName(one.name) && one.names.has(name)),
  );
  return new Set(touched.flatMap(({ names }) => [...names].filter((name) => name[0] === '_')));
}

function orderRule(functions: readonly Own[]): ReviewRules['isOrdered'] {
  const old = functions.filter(({ isOld }) => isOld);
  const changed = old.filter(({ isChanged }) => isChanged);
  const ordering = old
    .filter((one) => one.isChanged || changed.some(({ names }) => names.has(lastName(one.name))))
    .filter(({ text }) => ordersOnPurpose(text()));
  if (ordering.length === 0) return undefined;
  return ({ lines }, keys) =>
    ordering.some(
      (one) =>
        lines[one.file]?.some((line) => holdsLine(one, line)) &&
        // Keys that the function spells out are a record's, whatever else it sorts.
        !keys.every(
          (key) => one.names.has(key) || ['"', "'"].some((q) => one.text().includes(q + key + q)),
        ),
    );
}

export function rulesFor(
  spec: ReviewSpec,
  versions: Versions,
  syntax: Syntax,
): ReviewRules & { acceptance: Acceptance } {
  const functions = versions.pairs.flatMap((pair) => functionsIn(pair, syntax));
  const names = functions.flatMap(({ name, isOld }) => (isOld ? name.split('.') : []));
  // A class differs as a statement whenever one of its methods does.
  const redefined = versions.pairs
    .flatMap((pair) => redefinedIn(pair, syntax))
    .filter((name) => !names.includes(name));
  return {
    tolerance: spec.tolerance ?? DEFAULT_TOLERANCE,
    ignoreFields: spec.ignoreFields ?? [],
    reworked: reworkedNames(functions, redefined),
    isOrdered: orderRule(functions),
    isRefused: refusalRule(
      functions
        .flatMap(({ isOld, isChanged, text }) => (isOld && isChanged ? text() : []))
        .join('\n'),
    ),
    ownNames: new Set(names),
    acceptance: Acceptance.of(spec, versions),
  };
}
