import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { InputError } from '../../../../core/errors';
import type { ProbeRequest } from '../../../protocol';
import { describeThrown } from '../values/describe';
import { howToInstall, isInWorkspace } from './workspace';

const BROWSER_NAMES =
  /^(window|document|navigator|location|(local|session)Storage|indexedDB|alert|confirm|prompt|customElements|requestAnimationFrame|getComputedStyle|matchMedia|Image|Audio|DOMParser|FileReader|XMLHttpRequest|(HTML|SVG)\w*Element|(Mutation|Resize|Intersection)Observer) is not defined$/;

/** The error for code that stopped at one of a browser's globals, if `thrown` says that it did. */
export function browserNeeded(thrown: unknown): InputError | null {
  const { exception, message } = describeThrown(thrown);
  const name = exception === 'ReferenceError' ? BROWSER_NAMES.exec(message)?.[1] : undefined;
  if (name === undefined) return null;
  return new InputError(
    'unsupported',
    `This code needs a browser: it uses \`${name}\`, and Foretrace runs JavaScript in Node.`,
    `Pick a function that does not touch the page, give globalThis.${name} a stand-in in the set-up or with --prepare, or use --test with a test that runs in jsdom.`,
  );
}

/** ` at src/a.ts:3`, for the innermost place in the project that an error names. */
function placeOf(thrown: unknown, root: string): string {
  // The set-up and the call are evaluated at the top of the file, which is not where they stand.
  const stack =
    thrown instanceof Error ? String(thrown.stack).replace(/^.*\(eval at .*$/gm, '') : '';
  for (const [, found, line] of stack.matchAll(
    /(?:^|\(|at )((?:file:|\/|\w:\\).*?):(\d+)(?::\d+\)?)?$/gm,
  )) {
    const file = found!.startsWith('file:') ? fileURLToPath(found!) : found!;
    if (isInWorkspace(root, file) && path.dirname(file) !== __dirname)
      return ` at ${path.relative(root, file)}:${line}`;
  }
  return '';
}

const READS_INPUT =
  /\bprocess\.(argv|stdin)\b|\bread(File)?Sync\(0\b|\/dev\/stdin|\bparseArgs\(|['"](node:)?(readline|commander|yargs|minimist|meow|cac)\b/;

type Advice = Partial<Pick<InputError, 'code' | 'nextStep'>>;

/** For a call whose file does not load, if it may need its arguments or its input. */
export function throughScript({ entry, file, overrides }: ProbeRequest): Advice | undefined {
  if (entry?.kind !== 'call' || !READS_INPUT.test(overrides[file]!)) return undefined;
  const name = entry.function ?? /([\w$]+)\s*\(/.exec(entry.call)?.[1] ?? 'NAME';
  const nextStep = `If it reads arguments or input as it loads, measure the function through the script: --script --function ${name} -- ARG…`;
  return { code: 'needs-script', nextStep };
}

/** The module that `thrown` says cannot be found, if it says so. */
export const missingModule = (thrown: unknown): string | undefined =>
  /^Cannot find (?:module|package) '(.*?)'/.exec(describeThrown(thrown).message)?.[1];

/** Says why a file or the set-up could not run. `what` begins the sentence. */
export function couldNotRun(
  what: string,
  thrown: unknown,
  request: ProbeRequest,
  { code = 'does-not-load', nextStep = 'Correct that, and run the call again.' }: Advice = {},
): InputError {
  const { root } = request;
  if (thrown instanceof Error && thrown.name === 'InputError' && 'problem' in thrown)
    return thrown as InputError;
  const { exception, message } = describeThrown(thrown);
  const missing = missingModule(thrown);
  if (missing !== undefined) {
    const isOwn = missing.startsWith('.') || path.isAbsolute(missing);
    const otherwise = /^(@\/|[~$#])/.test(missing)
      ? 'If that is an alias, give it in the `paths` of tsconfig.json.'
      : howToInstall(root);
    return new InputError(
      'does-not-load',
      `${what}: ${process.execPath} (Node ${process.versions.node}) cannot find the module '${missing}'.`,
      isOwn ? 'Check the import.' : otherwise,
    );
  }
  const fromBundler =
    exception === 'ReferenceError' && /^([A-Z_]{3,}) is not defined$/.exec(message);
  return (
    browserNeeded(thrown) ??
    new InputError(
      fromBundler ? 'does-not-load' : code,
      `${what}: ${exception}${placeOf(thrown, root)}: ${message.replace(/\.$/, '')}.`,
      fromBundler
        ? `If your build defines ${fromBundler[1]}, use --test, or set globalThis.${fromBundler[1]} with --prepare or the setting foretrace.prepare.`
        : nextStep,
    )
  );
}
