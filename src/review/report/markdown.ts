import { plural } from '../../core/format';
import type { Difference, Review } from '../format';
import {
  codeBlock,
  codeSpan,
  details,
  escapeMarkdown,
  markdownBlocks,
  markdownTable,
  markMarkdown,
} from '../../document/markdown-text';
import { reviewView, type ReviewView, type TimingView } from './view';

/** A pull request's comment has a limit, and a reader less patience. */
const MOST_UNREACHED = 20;

const differenceTable = (differences: readonly Difference[]): string =>
  markdownTable(
    ['', 'Original', 'New'],
    differences.map(({ where, old, new: next }) => [where, old, next].map(codeSpan)),
  );

function behaviourBlocks({
  behaviour,
  coverage,
  finding,
  rejected,
  unreached,
  language,
}: ReviewView): string {
  const lines = unreached
    .slice(0, MOST_UNREACHED)
    .map(({ file, line, code }) => `- ${codeSpan(`${file}:${line}`)} ${codeSpan(code)}`);
  return markdownBlocks(
    '### Behaviour',
    !finding && [`${markMarkdown(behaviour)}.`, ...coverage.map(escapeMarkdown)].join(' '),
    finding?.caption && markdownBlocks(`${finding.caption}:`, codeBlock(finding.input, language)),
    finding && differenceTable(finding.differences),
    finding?.test && details('As a test', codeBlock(finding.test, language)),
    rejected && escapeMarkdown(rejected.text),
    rejected?.example &&
      markdownBlocks(
        codeBlock(rejected.example.input, language),
        differenceTable([rejected.example.difference]),
      ),
    lines.length > 0 &&
      markdownBlocks(
        `No input reached ${plural(unreached.length, 'changed line')}:`,
        lines.join('\n'),
      ),
  );
}

function speedBlocks({ cases, growth, method }: ReviewView): string {
  const timing = (one: TimingView | null): string =>
    one ? `${one.seconds.old} → ${one.seconds.new}, **${one.text}**` : '';
  const rows = cases.map(({ label, mark, first, steady, memory }) => [
    codeSpan(label),
    markMarkdown(mark),
    timing(first),
    timing(steady),
    memory ? `${memory.old} → ${memory.new}` : '',
  ]);
  return markdownBlocks(
    '### Speed and memory',
    markdownTable(['Case', 'Verdict', 'First call', 'Warm', 'Peak memory'], rows),
    ...growth.map(
      ({ call, sentences }) =>
        sentences.length > 0 && `${codeSpan(call)}: ${escapeMarkdown(sentences.join(' '))}`,
    ),
    method && escapeMarkdown(method),
  );
}

function claimBlocks({ claims }: ReviewView): string {
  return markdownBlocks(
    '### The claim',
    ...claims.flatMap(({ model, line, rows }) => [
      `${codeSpan(model)}: ${escapeMarkdown(line)}`,
      rows.length > 0 &&
        markdownTable(
          ['', 'Claimed', 'Measured', ''],
          rows.map(({ subject, claimed, measured, mark }) => [
            subject,
            claimed,
            measured,
            markMarkdown(mark),
          ]),
        ),
    ]),
  );
}

/** For a pull request. */
export function renderReviewMarkdown(review: Review): string {
  const view = reviewView(review);
  const blocks = markdownBlocks(
    `## ${markMarkdown(view.verdict)}: ${escapeMarkdown(view.detail)}`,
    [codeSpan(view.title), ...view.facts.map(escapeMarkdown)].join(' · '),
    behaviourBlocks(view),
    view.cases.length > 0 && speedBlocks(view),
    view.claims.length > 0 && claimBlocks(view),
    view.notes.length > 0 &&
      markdownBlocks('### Notes', view.notes.map((text) => `- ${escapeMarkdown(text)}`).join('\n')),
  );
  return `${blocks}\n`;
}
