/** Finds a call of a function that works, with no model. */
import path from 'node:path';
import { InputError } from '../../core/errors';
import { wholeName } from '../../core/scope';
import { relativeTo } from '../../host/files';
import type { FoundFunction, Syntax } from '../../languages/language';
import type { ProjectFiles } from '../../languages/project';
import { languageOf } from '../../languages/registry';
import {
  projectFiles,
  resolveProject,
  type Project,
  type ProjectSpec,
} from '../../languages/target';
import { whyUnsupported } from '../../observe/pass';
import type { RunOptions } from '../../observe/pass-runner';
import { savedCalls } from '../saved-calls';
import { CallSites, projectTexts } from './call-sites';
import type { FoundCall, FoundCalls } from './found';
import { GuardedCalls } from './guarded';
import { Guesses, type Candidate } from './guesses';
import { Search } from './search';
import { runTests } from './tests';

export interface FunctionSpec extends ProjectSpec {
  function: string;
}

export interface FindOptions extends Omit<RunOptions, 'confirmRepeat'> {
  /** False: no code runs, and the call is only the likeliest guess. */
  run?: boolean;
  /** When to run the project's tests, which the guard does not hold. By default, `if-needed`. */
  tests?: 'never' | 'if-needed' | 'always';
}

/** Of a getter and its setter, the first. */
function functionIn(files: ProjectFiles, syntax: Syntax, name: string): FoundFunction {
  const all = syntax.findFunctions(files.overrides[files.file]!, files.file);
  const whole = wholeName(all, name, path.basename(files.file));
  return all.find((each) => each.name === whole)!;
}

/** A notebook's earlier cells are read as the top of the function's own, since they share its scope. */
function signatureOf(
  files: ProjectFiles,
  syntax: Syntax,
  found: FoundFunction,
): ReturnType<Syntax['findSignature']> {
  const { file, overrides, cells = [] } = files;
  const earlier = cells.slice(
    0,
    cells.findIndex((cell) => cell.file === file),
  );
  const top = earlier.map((cell) => `${overrides[cell.file]}\n`).join('');
  const whole = { ...files, overrides: { ...overrides, [file]: top + overrides[file] } };
  return syntax.findSignature(whole, { ...found, line: found.line + top.split('\n').length - 1 });
}

/** `texts` are the project's, as `projectTexts` gives them. Undefined if no call can be written. */
export function guessesFor(
  project: ProjectFiles,
  syntax: Syntax,
  found: FoundFunction,
  texts: readonly string[],
  signature = signatureOf(project, syntax, found),
): Guesses | undefined {
  if (signature === null) return undefined;
  const sites = new CallSites(texts, syntax.inputs, signature.names);
  return new Guesses(signature, found, texts[0]!, syntax.inputs, sites);
}

const unreachable = ({ name }: FoundFunction): string =>
  `${name} cannot be called from the top of its file.`;

async function guess(spec: FunctionSpec, syntax: Syntax): Promise<FoundCalls> {
  const files = await projectFiles(spec);
  const found = functionIn(files, syntax, spec.function);
  const signature = signatureOf(files, syntax, found);
  const none = { function: found.name, small: null, problem: unreachable(found), tests: null };
  if (signature === null) return none;
  const text = files.overrides[files.file]!;
  const { call, setup, origin } = new Guesses(signature, found, text, syntax.inputs).draw();
  const small = { call, ...(setup && { setup }), origin, tried: false, lines: null };
  return { ...none, small, problem: null };
}

/** The calls that somebody wrote for it. */
function writtenCalls({ root, file }: Project, { name, examples }: FoundFunction): Candidate[] {
  const saved = savedCalls(root, relativeTo(root, file), name).flatMap(({ call, setup = '' }) =>
    call ? { call, setup, origin: 'saved' as const, cost: -5 } : [],
  );
  return [...saved, ...examples.map((one) => ({ ...one, origin: 'example' as const, cost: 0 }))];
}

export async function findCalls(spec: FunctionSpec, options: FindOptions): Promise<FoundCalls> {
  if (options.run === false) return guess(spec, await languageOf(spec.file).syntax());
  return (await tryCalls(spec, options)).calls;
}

/** `failure` is why the file did not load, if it did not. */
export async function tryCalls(
  spec: FunctionSpec,
  options: Omit<FindOptions, 'run'>,
): Promise<{ calls: FoundCalls; failure?: InputError }> {
  const syntax = await languageOf(spec.file).syntax();
  const project = await resolveProject(spec);
  const found = functionIn(project, syntax, spec.function);
  const signature = signatureOf(project, syntax, found);
  const search = new Search(found, new GuardedCalls(project, options), options.onProgress);
  /** Why no call can be tried at all. */
  let obstacle = signature ? undefined : unreachable(found);
  let failure: InputError | undefined;
  const attempt = (look: () => Promise<FoundCall | undefined>): ReturnType<typeof look> =>
    obstacle
      ? Promise.resolve(undefined)
      : look().catch((error: unknown) => {
          // A test may still load the file, in its own way.
          if (!(
            error instanceof InputError &&
            /^(unsupported|does-not-load|needs-script)$/.test(error.code)
          ))
            throw error;
          if (error.code !== 'unsupported') failure = error;
          return void (obstacle = error.message);
        });

  let small = await attempt(() => search.among(writtenCalls(project, found)));
  small ??= await attempt(async () => {
    const texts = await projectTexts(project, options.signal);
    return search.explore(guessesFor(project, syntax, found, texts, signature)!);
  });

  const { tests: when = 'if-needed' } = options;
  const wantsTests = when === 'always' || (when === 'if-needed' && !small);
  const recording =
    wantsTests && !whyUnsupported(project.language, 'extract')
      ? await runTests(spec, project, found, options)
      : undefined;
  if (recording?.calls.length)
    small = (await attempt(() => search.among(recording.calls))) ?? small;
  small ??= await recording?.asCall();
  const calls = {
    function: found.name,
    small: small ?? null,
    problem: small ? null : (obstacle ?? search.problem),
    tests: recording?.tests ?? null,
  };
  return { calls, failure };
}
