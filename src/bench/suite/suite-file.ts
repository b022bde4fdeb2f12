import { statSync } from 'node:fs';
import path from 'node:path';
import { InputError, orNothing } from '../../core/errors';
import { abbreviate } from '../../core/format';
import { writeWhole } from '../../host/files';
import { builtinCases } from '../builtin/suite';
import { BUILTIN, BUILTIN_SEED, isTier, TIERS, type BuiltinOptions } from '../options';
import { readRecords, RecordFault, type Fields, type RecordKind } from '../records';
import { caseOf, type Case, type Suite } from './case';
import { coconutPrograms } from './coconut-programs';
import { coconutCase, cruxEvalCase } from './importers';

const FORMAT = 1;

export function suiteRecords(): RecordKind<Case> {
  const [seen, calls] = [new Map<string, string>(), new Map<string, number>()];
  const nth = (task: string): number => calls.set(task, (calls.get(task) ?? 0) + 1).get(task)!;
  // Many cases share one source, which is then held once.
  const sources = new Map<string | undefined, string | undefined>();
  const anyCase = (fields: Fields): Case => {
    if (Number(fields.format) > FORMAT) {
      throw new RecordFault(`is in format ${Number(fields.format)}, which needs a newer Foretrace`);
    }
    if ('codeindices' in fields || 'functioncall' in fields) return coconutCase(fields, nth);
    // A table leaves out an empty input, as for `f()`.
    const isCrux =
      !['call', 'test', 'script', 'cell'].some((name) => name in fields) &&
      ('input' in fields || 'output' in fields);
    return isCrux ? cruxEvalCase(fields) : caseOf(fields);
  };
  return {
    what: 'suite',
    headers: [
      ['id', 'call'],
      ['id', 'test'],
      ['id', 'script'],
      ['id', 'cell'],
      ['functioncall', 'codeindices'],
      ['code', 'input'],
    ],
    advice:
      'Each line of a suite is like {"id": "a", "file": "search.py", "language": "python", "call": "find([1, 3], 3)"}.',
    read(fields, where) {
      const read = anyCase(fields);
      const earlier = seen.get(read.id);
      if (earlier)
        throw new RecordFault(`repeats the id "${abbreviate(read.id, 60)}" of ${earlier}`);
      seen.set(read.id, where);
      if (!sources.has(read.source)) sources.set(read.source, read.source);
      return { ...read, source: sources.get(read.source) };
    },
  };
}

/** A tier of the built-in suite, a suite, CoCoNUT's CSV or folder, or CRUXEval's JSON Lines. */
export function loadSuite(name: string, builtin: BuiltinOptions = {}): Suite {
  if (isTier(name)) {
    const { seed = BUILTIN_SEED, sizes = TIERS[name].sizes } = builtin;
    const title = `${TIERS[name].title} (seed ${seed}, size ${sizes.join(', ')})`;
    return { name: title, dir: process.cwd(), cases: builtinCases({ seed, sizes }, name) };
  }
  if (name.startsWith(`${BUILTIN}:`)) {
    throw new InputError(
      'bad-option',
      `The built-in suite has no tier ${abbreviate(name, 40)}.`,
      `Name one of ${Object.keys(TIERS).join(', ')}.`,
    );
  }
  if (builtin.seed !== undefined || builtin.sizes !== undefined) {
    throw new InputError(
      'bad-option',
      `--seed and --sizes make the arguments of the built-in suite, and ${name} has its own.`,
      'Leave them out, or name the suite builtin.',
    );
  }
  const isFolder = orNothing(() => statSync(name).isDirectory());
  const cases = isFolder ? coconutPrograms(name) : readRecords(name, suiteRecords());
  return { name: path.basename(path.resolve(name)), dir: path.dirname(path.resolve(name)), cases };
}

export function writeSuite(file: string, cases: readonly Case[]): void {
  writeWhole(
    file,
    cases.map((each) => `${JSON.stringify({ format: FORMAT, ...each })}\n`).join(''),
  );
}
