/** What a model is told of its earlier versions. */
import { abbreviate } from '../../core/format';
import { formatShare } from '../../document/words';
import { fenced, paragraphs } from '../../predict/prompt/sections';
import { maskSecrets } from '../../predict/secrets';
import type { Review } from '../format';
import { heatMarks } from '../report/diff-view';
import { headline, inputText } from '../report/words';
import type { Candidate } from './candidates';
import type { Outgoing } from './outgoing';

const MOST = { codeChars: 6000, inputChars: 1000, valueChars: 200, hotLines: 4 };
const HIDDEN = '<secret>';

/** A candidate, with its code as the model wrote it. */
export interface Tried {
  code: string;
  candidate: Candidate;
}

function resultOf(review: Review, hide: (text: string) => string): string {
  const { finding } = review.behaviour;
  const short = (text: string): string => abbreviate(hide(text), MOST.valueChars);
  const [file] = review.files;
  const lines = file!.text.new.split('\n');
  const hot = [...heatMarks(review, file!, 'new')]
    .sort(([, a], [, b]) => b.share - a.share)
    .slice(0, MOST.hotLines)
    .map(([line, { share }]) => `- ${formatShare(share)}: ${short(lines[line - 1] ?? '')}`);
  const calls = finding?.input && [...finding.earlier, finding.input].map(inputText).join('\n');
  return paragraphs(
    `${headline(review)}.`,
    calls && `It differs on:\n${fenced(hide(calls).slice(0, MOST.inputChars))}`,
    finding?.differences
      .map(
        ({ where, old, new: next }) =>
          `- ${short(where)}: original ${short(old)}; yours ${short(next)}`,
      )
      .join('\n'),
    hot.length > 0 ? ['Where its time went:', ...hot].join('\n') : null,
  );
}

/**
 * The first prompt, and what came of each version so far. `secrets` are those of the code that
 * ran, which a result may hold though the prompt does not quote them.
 */
export async function withFeedback(
  first: Outgoing,
  tried: readonly Tried[],
  secrets: readonly string[],
): Promise<Outgoing> {
  if (tried.length === 0) return first;
  const hide = (text: string): string =>
    [...first.secrets.values(), ...secrets]
      .sort((a, b) => b.length - a.length)
      .reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), text);
  const sections = tried.map(async ({ code, candidate: { review, summary } }, at) => {
    const { text } = await maskSecrets(review ? resultOf(review, hide) : hide(summary));
    return paragraphs(
      `Your version ${at + 1}:`,
      code && fenced(code.slice(0, MOST.codeChars)),
      // Its own numbers would clash with those of the first prompt.
      text.replace(/<secret-\d+>/g, HIDDEN),
    );
  });
  const wanted = tried.some(({ candidate }) => candidate.outcome === 'passed')
    ? 'a version that is faster than all of these'
    : 'another version, without the faults of these';
  const text = paragraphs(
    first.text,
    'You have tried this already. Each version was compared with the original.',
    ...(await Promise.all(sections)),
    `Now give ${wanted}. It replaces the original, so give all of its code, in the form asked for above.`,
  );
  return { ...first, text };
}
