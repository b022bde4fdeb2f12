import type { Call, Literal } from './literal-types';

/** Other names for one class. */
const USUAL_NAMES: [RegExp, string][] = [
  [/^(Pure)?(Posix|Windows)?Path$/, 'Path'],
  [/^namespace$/, 'SimpleNamespace'],
  [/^UTC$/, 'utc'],
];
/** In the order of `timedelta`'s parameters. */
const MICROSECONDS = new Map(
  Object.entries({
    days: 86_400e6,
    seconds: 1e6,
    microseconds: 1,
    milliseconds: 1e3,
    minutes: 60e6,
    hours: 3600e6,
    weeks: 604_800e6,
  }),
);

/** What `Name(arguments)` makes, for the classes that stand for built-in data. */
export function constructed(call: Call, parse: (text: string) => Literal | null): Literal {
  const { name, items } = call;
  const content = items.at(-1);
  const isEmpty = content === undefined || (content.kind === 'map' && content.entries.length === 0);
  const isSequence = isEmpty || ['list', 'tuple', 'set'].includes(content.kind);
  const elements = content && 'items' in content ? content.items : [];
  if (/^(set|frozenset|Set)$/.test(name) && isSequence) return { kind: 'set', items: elements };
  if (/^(dict|Map|OrderedDict|defaultdict|Counter)$/.test(name)) {
    const entries = entriesOf(call);
    if (entries) return { kind: 'map', entries, ...(name === 'OrderedDict' && { ordered: true }) };
  }
  if (/^(deque|array|ndarray|Buffer|\w+\d+\w*Array)$/.test(name)) {
    const list = items.find(({ kind }) => kind === 'list');
    if (list ?? items.length === 0) return list ?? { kind: 'list', items: [] };
  }
  if (name === 'bytearray' && content?.kind === 'bytes') return content;
  if (name === 'float' && content?.kind === 'text') return parse(content.value) ?? content;
  // numpy's scalars.
  if (/^((u?int|float|complex)\d+|str_|bool_)$/.test(name) && items.length === 1) return content!;
  if (/^(True|False)_$/.test(name)) return { kind: 'boolean', value: name === 'True_' };
  if (name === 'timedelta') return duration(call);
  const usual = USUAL_NAMES.find(([others]) => others.test(name))?.[1] ?? name;
  if (!call.printed || content?.kind !== 'map') return { ...call, name: usual };
  const names = content.entries.map(([key]) => ('value' in key ? textOf(key.value) : ''));
  return { ...call, items: content.entries.map(([, value]) => value), names };
}

const textOf = (key: unknown): string =>
  typeof key === 'string' || typeof key === 'bigint' ? String(key) : '';

function entriesOf({ name, items, names }: Call): [Literal, Literal][] | null {
  // A `defaultdict` is given its factory first.
  const isFactory = (item: Literal, at: number): boolean =>
    name === 'defaultdict' && at === 0 && (item.kind === 'call' || item.kind === 'nothing');
  const entries: [Literal, Literal][] = [];
  for (const [at, item] of items.entries()) {
    const keyword = names?.[at];
    if (keyword) entries.push([{ kind: 'text', value: keyword }, item]);
    else if (item.kind === 'map') entries.push(...item.entries);
    else if (isFactory(item, at)) continue;
    else if (item.kind === 'call' || !('items' in item)) return null;
    else {
      for (const pair of item.items) {
        if (!('items' in pair) || pair.items.length !== 2) return null;
        entries.push([pair.items[0]!, pair.items[1]!]);
      }
    }
  }
  return entries;
}

/** A `timedelta` in one unit, whichever it was given in. */
function duration(call: Call): Literal {
  const total = call.items.reduce((sum, item, at) => {
    const unit = MICROSECONDS.get(call.names?.[at] ?? [...MICROSECONDS.keys()][at] ?? '') ?? NaN;
    return (
      sum + unit * (item.kind === 'integer' || item.kind === 'float' ? Number(item.value) : NaN)
    );
  }, 0);
  if (!Number.isFinite(total)) return call;
  const items: Literal[] = [{ kind: 'integer', value: BigInt(Math.round(total)) }];
  return { kind: 'call', name: call.name, items, names: ['microseconds'] };
}
