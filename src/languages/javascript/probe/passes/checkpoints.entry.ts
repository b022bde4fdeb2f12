import type { VisitedValue } from '../../../passes';
import { shielded } from '../builtins';
import { measure } from '../measure';
import { describe } from '../values/describe';

const VALUE_CHARS = 200;

function read(value: unknown): VisitedValue {
  const isObject = (typeof value === 'object' && value !== null) || typeof value === 'function';
  const text = isObject ? undefined : describe(value, VALUE_CHARS);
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
        const values = line.asked.names.map((name): VisitedValue =>
          names.includes(name) ? read(given[names.indexOf(name)]) : { kind: 'unbound' },
        );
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
