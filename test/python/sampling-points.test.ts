import { expect, test } from 'vitest';
import { onePass } from '../../scripts/tools/one-pass';
import { interpreter, project } from './calls';

/** With enough constants and code before the last points that their arguments need prefixes. */
const SOURCE = `
  import dis
  def squares(n):
      for i in range(n):
          try:
              yield i * i // (i % 3)
          except ZeroDivisionError:
              continue
  def long():
      total = 0
${Array.from({ length: 300 }, (_, at) => `      total += ${1000 + at}`).join('\n')}
      for value in squares(3000):
          if value & 1:
              total += value
      return total
  def calls_left(function):
      return sum(step.argval == 'isascii' for step in dis.get_instructions(function))`;

test.each(['3.9', 'dev', '3.15'])(
  'sampling points cost no call on %s, and change no result',
  async (python) => {
    const call = '[long(), calls_left(long), calls_left(squares)]';
    const spec = { file: project(SOURCE).file, call, runtimes: { python: interpreter(python) } };
    const [plain, sampled] = await Promise.all([
      onePass(spec, 'time', { budgetSeconds: 0 }),
      onePass(spec, 'profile', { seconds: null }, { once: true }),
    ]);
    expect(plain.outcome).toMatchObject({ value: expect.stringMatching(/, 0, 0\]$/) });
    expect(sampled.outcome).toEqual(plain.outcome);
  },
);
