import type { Condition } from '../../../../core/actual';
import { shielded, withOwnBuiltins } from '../builtins';
import { now } from '../clock';
import { measure } from '../measure';
import { describe } from '../values/describe';

const OPERAND_CHARS = 80;
/** After the last step wanted, a test that is still being evaluated gets this long. */
const GRACE_MS = 1000;

/** A test whose step has been taken, and whose result is not yet known. */
interface Open {
  operands: string[];
  clause: string;
  values: string;
}

measure<'conditions'>('conditions', ({ request, channel }) => {
  const { scope, from, to, steps: wanted } = request.options;
  /** By site. */
  const inScope: { file: string; line: number; tests?: true }[] = [];
  const steps: [string, number][] = [];
  const conditions: Condition[] = [];
  const open = new Map<number, Open>();
  let [running, importing, giveUpAt] = [false, false, 0];

  const report = shielded((): void => {
    conditions.sort((a, b) => a.step - b.step);
    channel.send({ type: 'conditions', steps, conditions });
  });
  const show = (value: unknown): string => describe(value, OPERAND_CHARS).value;
  const decide = (
    step: number,
    result: boolean,
    { clause, values }: Omit<Open, 'operands'>,
  ): void => {
    conditions.push({ step, result, clause, values });
    open.delete(step);
  };
  /** A member of `__ft` that passes a value through, and notes it while that step's test is open. */
  const whenOpen =
    <More extends unknown[]>(
      note: (test: Open, value: unknown, step: number, ...more: More) => unknown,
    ) =>
    (value: unknown, step: number, ...more: More): unknown => {
      if (step >= 0) {
        withOwnBuiltins(() => open.has(step) && note(open.get(step)!, value, step, ...more));
      }
      return value;
    };

  return {
    /** Gives the step's index, which the frame keeps in `__ftk`. */
    step(site) {
      if (!running || importing) return -1;
      if (steps.length === wanted) {
        if (open.size > 0 && now() < (giveUpAt ||= now() + GRACE_MS)) return -1;
        report();
        channel.close();
      }
      const found = inScope[site];
      if (found === undefined) return -1;
      return withOwnBuiltins(() => {
        if (found.tests) open.set(steps.length, { operands: [], clause: '', values: '' });
        return steps.push([found.file, found.line]) - 1;
      });
    },
    members: {
      operand: whenOpen((test, value) => test.operands.push(show(value))),
      clause: whenOpen((test, _value, _step, clause: string, pattern: string) => {
        const operands = test.operands.splice(0);
        test.clause = clause;
        test.values = pattern.replace(/\$(\d)/g, (_hole, at: string) => operands[Number(at) - 1]!);
      }),
      decided: whenOpen((test, value, step) => decide(step, Boolean(value), test)),
      tried: whenOpen((_test, value, step, clause: string, subject: unknown) => {
        const values = `${show(subject)} === ${show(value)}`;
        decide(step, subject === value, { clause, values });
      }),
    },
    loaded({ file, name, first, sites }) {
      if (scope !== 'project' && file !== request.file) return;
      sites.forEach(({ kind, line, tests }, at) => {
        const isStep = kind === 'step' || kind === 'enter-step';
        const inRange = scope !== 'function' || to === 0 || (line >= from && line <= to);
        if (isStep && inRange) inScope[first + at] = { file: name, line, tests };
      });
    },
    importing: (active) => (importing = active),
    begin: () => (running = true),
    end: () => (running = false),
    report,
  };
});
