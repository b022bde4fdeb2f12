/** What a statement assigns, told from its text alone, in any language. */
import { codeOf, namesIn } from '../words';

/** A variable, or a field of one such as `self.count`, getting a value. */
export interface Assignment {
  name: string;
  /** `update`: from its own value. `item` and `index`: by the header of a `for`. */
  role: 'set' | 'update' | 'item' | 'index';
  /** With `let` or `const`, so for one block alone. */
  declares: boolean;
  /** The value is plainly a collection or an object. */
  builds?: boolean;
  /** The value is plainly true, false or nothing. */
  isFlag?: boolean;
}

const WORD = String.raw`[\p{L}_$][\p{L}\d_$]*`;
const TARGET = String.raw`(?<![\p{L}\d_$.#])${WORD}(?:\.(?!__|length\b)${WORD})?`;
const TARGETS = new RegExp(TARGET, 'gu');
const UPDATED = new RegExp(
  String.raw`(${TARGET}) ?(?:\+\+|--|(?:[-+*/%|&^]{1,2}|<<|>>>?)=)|(?:\+\+|--)(${TARGET})(?![\w$.[])`,
  'gu',
);
/** Targets before an `=`, where a statement or a declarator begins, and the start of their value. */
const SET = new RegExp(
  String.raw`(?<=(?:^|[;:){]|\b(?:let|const|var|else)|= )\s{0,80})(?:\[|^\()?(${TARGET}(?:, ?${TARGET}){0,20})[\])]? ?=(?![=>]) ?(?=([^;]{0,400}))`,
  'gu',
);
const BUILDS =
  /^(?:[[{]|\(\)|new |lambda\b|function\b|(?:[\w.]+\.)?(?:[A-Z][a-z]\w*|list|dict|set|tuple|sorted|deque|defaultdict|iter|bytearray|split|map|filter)\()/;
const FLAG = /(?:^|= )(?:true|false|none|null|undefined)\s*$/i;
const LABEL = /^\s*[\w$]+: (?=for\b|while\b)/;
const ITEMS = /^(?:async )?for\b([^=;]{1,200}?)\b(?:in|of)\b/;
/** A longer statement is data. */
const MOST_CHARS = 2_000;

const targetsIn = (text: string): string[] => text.match(TARGETS) ?? [];

/** Those in the text of the statements that begin on one line. */
export function assignmentsIn(text: string): Assignment[] {
  const line = codeOf(text.slice(0, MOST_CHARS).replace(LABEL, '')).trim();
  const declares = /^(?:for (?:await )?\()?(?:let|const)\b/.test(line);
  const items = namesIn(ITEMS.exec(line)?.[1] ?? '');
  const counters = items.length === 0 ? namesIn(/^for ?\([^;]*/.exec(line)?.[0] ?? '') : [];
  // `let a = 0, b = 0` declares each of them.
  const apart = /^(?:let |const |var |for ?\()/.test(line)
    ? line.replace(/, (?=[\w$]+ = )/g, '; ')
    : line;
  const set = [...apart.replace(/^for ?\(/, '').matchAll(SET)].flatMap(([, targets, value]) => {
    const names = targetsIn(targets!);
    const values = names.length > 1 ? value!.replace(/^\[/, '').split(', ') : [value!];
    return names.map((name, at): Assignment => {
      const own = values.length === names.length ? values[at]! : '';
      const isIndex = counters.includes(name);
      const role = isIndex ? 'index' : targetsIn(value!).includes(name) ? 'update' : 'set';
      const isDeclared = declares && (isIndex || !line.startsWith('for'));
      return { name, role, declares: isDeclared, builds: BUILDS.test(own), isFlag: FLAG.test(own) };
    });
  });
  const bare = declares && set.length + items.length === 0 ? namesIn(line.split('=')[0]!) : [];
  return [
    ...items.map((name): Assignment => ({ name, role: 'item', declares })),
    ...bare.map((name): Assignment => ({ name, role: 'set', declares })),
    ...set,
    ...[...line.matchAll(UPDATED)].map(([, before, after]): Assignment => ({
      name: before ?? after!,
      role: 'update',
      declares: false,
    })),
  ];
}
