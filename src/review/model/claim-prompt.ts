import { createTwoFilesPatch } from 'diff';
import { plural } from '../../core/format';
import type { Datum, InputSyntax } from '../../languages/inputs';
import { machineKind } from '../../observe/observation';
import { CODE_BUDGET_CHARS } from '../../predict/prompt/code';
import { fenced, paragraphs } from '../../predict/prompt/sections';
import type { Seeds } from '../behaviour/seeds';
import type { Input } from '../format';
import type { FilePair, Versions } from '../versions/types';
import { wordsIn } from './excerpt';
import { outgoingOf, type Outgoing } from './outgoing';
import type { UnderReview } from './under-review';

const CONTEXT_LINES = [60, 15, 3];

function changeText({ file, text }: FilePair, budget: number): string {
  if (text.old.length + text.new.length <= budget)
    return paragraphs(
      `The original ${file.old}:`,
      fenced(text.old),
      `The new ${file.new}:`,
      fenced(text.new),
    );
  let patch = '';
  for (const context of CONTEXT_LINES) {
    patch =
      createTwoFilesPatch(file.old, file.new, text.old, text.new, 'original', 'new', {
        context,
        timeout: 2000,
      }) ?? '(too large to show)';
    if (patch.length <= budget) break;
  }
  return paragraphs(
    `The change to ${file.new}:`,
    fenced(patch.length > budget ? `${patch.slice(0, budget)}\n… (cut)` : patch),
  );
}

/** It holds the code and the calls, and nothing that was measured. */
export function claimPrompt(
  versions: Versions,
  code: UnderReview,
  cases: Seeds['cases'],
  runtime: string,
): Promise<Outgoing> {
  const pairs = code.pairs.slice(0, 8);
  const calls = cases.map(({ setup, call, test }) =>
    call === null ? `The test ${test}` : fenced([setup, call].filter(Boolean).join('\n')),
  );
  const { script } = cases[0]!;
  const { stdin, prepare, cells } = versions.projects.old;
  const prompt = paragraphs(
    `A change to ${versions.projects.old.language.name} code is meant to make it faster. Predict what measuring it will show. Code that the calls do not need is left out.`,
    ...pairs.map((pair) => changeText(pair, CODE_BUDGET_CHARS / pairs.length)),
    code.withheld.length > 0
      ? `These changed too, but their values are not shown: ${code.withheld.join(', ')}.`
      : null,
    script
      ? `Both versions will run ${cells ? `${script.file}, after the earlier cells,` : 'as the main program'} on ${runtime} (${machineKind()}), with ${cells ? '' : `the arguments ${JSON.stringify(script.args)} and `}${plural(stdin?.length ?? 0, 'character')} of standard input. That run is the one call.`
      : paragraphs(
          `Both versions will run these on ${runtime} (${machineKind()}). In each, the last line is the call that is timed, as a first call with empty caches; any lines before it are set-up.`,
          ...calls,
        ),
    prepare && `This runs before the file is imported:\n${fenced(prepare)}`,
    [
      'Reply with one JSON object that has these fields:',
      script
        ? '- "sameBehaviour": true if the new version ends in the same way, prints the same and writes the same files; else false.'
        : '- "sameBehaviour": true if, for every input that the original accepts, the new version returns the same value, raises the same type of exception, prints the same, and changes and shares its arguments in the same way; else false.',
      '- "speedup": a number, the original\'s time divided by the new version\'s, as a geometric mean over the calls. Under 1 means slower.',
      '- "memoryRatio": a number, the new version\'s peak memory divided by the original\'s, in the largest call.',
      '- "reason": one sentence.',
      !script &&
        '- "inputs": up to five small inputs that are the likeliest to show a difference, each an object with the strings "setup" and "call". Use only literals and the names in the calls above.',
    ]
      .filter(Boolean)
      .join('\n'),
  );
  return outgoingOf(
    prompt,
    versions.projects.old.root,
    pairs.flatMap(({ file }) => [file.old, file.new]),
  );
}

/** A model's input runs unseen, so besides literals it may have only the words of the user's own. */
export function harmlessInputs(
  proposed: readonly Input[],
  known: readonly Input[],
  syntax: InputSyntax,
): Input[] {
  const wordsOf = ({ setup, call }: Input): string[] =>
    [setup, call].flatMap((text) => wordsIn(codeOf(syntax.read(text))));
  const allowed = new Set([
    ...known.flatMap(wordsOf),
    'None',
    'null',
    'undefined',
    'NaN',
    'Infinity',
    'float',
    'set',
    'const',
  ]);
  return proposed.filter((input) => wordsOf(input).every((word) => allowed.has(word)));
}

/** All of its text that is not a literal. */
function codeOf(datum: Datum): string {
  const own = datum.kind === 'code' ? datum.texts : [];
  return [...own, ...('items' in datum ? datum.items.map(codeOf) : [])].join(' ');
}
