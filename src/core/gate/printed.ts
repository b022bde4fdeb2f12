/** Lines of a script's output that nobody could know from its code. */
import type { Unjudged } from '../judgement';
import type { Prediction } from '../prediction';
import type { Run } from '../run';
import { askedLines } from '../score/printed';
import { chanceDecides } from './chance';

/** A mistake in an earlier line stands. */
export function unknowablyPrinted({ actual, target }: Run, { judgement }: Prediction): Unjudged {
  const { chance, outcome, output } = actual;
  const { verdict, line } = judgement?.stdout ?? {};
  if (output === null || (verdict !== 'right' && verdict !== 'wrong')) return {};
  // What it had yet to flush is lost.
  if (outcome?.kind === 'timeout') return { stdout: 'the script was stopped before it ended' };
  if (outcome?.kind === 'crashed' && verdict === 'wrong') return { stdout: 'the script crashed' };

  if (chance?.printed !== undefined && (line ?? Infinity) >= chance.printed) {
    const from = chance.printed > 1 ? ` from line ${chance.printed} on` : '';
    return { stdout: `${chanceDecides(chance)} the output${from}` };
  }
  if (line == null) return {};
  // Too few runs cannot show that chance leaves the output alone.
  if (chance?.printed === undefined && (chance?.seen === false || chance?.outcome))
    return { stdout: `${chanceDecides(chance)} the output` };
  const lines = askedLines(output.stdout);
  if (output.cut && line > lines.length) return { stdout: 'not all of the output was kept' };
  const real = lines[line - 1] ?? '';
  const holds =
    (target.root.length > 1 && real.includes(target.root) && 'a path of this machine') ||
    (/<\$\w+>/.test(real) && 'the value of an environment variable');
  return holds ? { stdout: `line ${line} of the output holds ${holds}` } : {};
}
