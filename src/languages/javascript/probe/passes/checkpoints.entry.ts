import type { VisitedValue } from '../../../passes';
import { shielded } from '../builtins';
import { measure } from '../measure';
import { describe } from '../values/describe';
import { dataOf } from '../values/shape';

const VALUE_CHARS = 200;

const isObject = (value: unknown): value is object => Object(value) === value;

/** A field that is missing cannot be told from one behind a getter. */
function read(variable: unknown, field: string | undefined): VisitedValue {
  const value =
    field === undefined ? variable : isObject(variable) ? dataOf(variable, field) : undefined;
  if (field !== undefined && value === undefined) return { kind: 'other' };
  const text = isObject(value) ? undefined : describe(value, VALUE_CHARS);
  return text?.literal && !text.cut ? { kind: 'scalar', text: text.value } : { kind: 'other' };
}

measure<'checkpoints'>('visits', ({ request, channel }) => {
  const lines = request.options.lines.map((asked) => ({
    asked,
    visits: 0,
    next: asked.visits[0] ?? 0,
    taken: [] as { visit: number; values: VisitedValue[] }[],
  }));
  /** By site: its line, and the names that it can read. */
  const sites: { line: (typeof lines)[number]; names: string[] }[] = [];
  let [running, importing] = [false, false];

  return {
    step(site) {
      if (!running || importing) return false;
      const { line } = sites[site]!;
      return ++line.visits === line.next;
    },
    members: {
      visit: shielded((site: number, ...given: unknown[]): void => {
        const { line, names } = sites[site]!;
        const values = line.asked.names.map((written): VisitedValue => {
          const [name, field] = written.split('.');
          return names.includes(name!)
            ? read(given[names.indexOf(name!)], field)
            : { kind: 'unbound' };
        });
        line.next = line.asked.visits[line.taken.push({ visit: line.visits, values })] ?? 0;
      }),
    },
    loaded(unit) {
      unit.sites.forEach(({ line, names = [] }, at) => {
        const own = lines.find(({ asked }) => asked.file === unit.name && asked.line === line)!;
        sites[unit.first + at] = { line: own, names };
      });
    },
    importing: (active) => (importing = active),
    begin: () => (running = true),
    end: () => (running = false),
    report: () =>
      channel.send({
        type: 'checkpoints',
        lines: lines.map(({ visits, taken }) => ({ visits, taken })),
      }),
  };
});
