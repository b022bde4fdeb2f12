/** Differences that decide nothing. */
import type { Note } from '../../core/actual';
import { abbreviate } from '../../core/format';
import type { Trial } from '../../languages/trial';
import type { Both } from '../format';
import { expressionOf, lineage } from './spots';
import type { Mismatch } from './structure';

export function remarkOn(mismatch: Mismatch): Note {
  const spots = lineage(mismatch.spot);
  const where = abbreviate(expressionOf(spots.filter(({ hidden }) => hidden <= 1)), 100);
  if (mismatch.spot.hidden > 0) {
    const text = `The private field ${where} differs. No comparison, text or public property showed it, so it does not count; observe it to make it count.`;
    return { code: 'private-field', text };
  }
  return mismatch.kind === 'property'
    ? { code: 'new-property', text: `Only the new version has ${where}.${mismatch.name}.` }
    : {
        code: 'key-order',
        text: `${where} has the same keys in another order. The original does not sort them, so that does not count, but iterating over it shows it.`,
      };
}

/** What the result is, if nothing of it could be read. */
function opaqueKindOf({ result, nodes }: Trial): string | null {
  if (typeof result !== 'number') return result?.startsWith('<') ? result.slice(1, -1) : null;
  const { type, shape, brackets, fields = [], text } = nodes[result]!;
  return (shape ?? brackets ?? fields[0] ?? text) ? null : type;
}

export function otherRemarks({ old, new: next }: Both<Trial>): Note[] {
  const quoted = (text: string): string => JSON.stringify(abbreviate(text, 80));
  const opaque = opaqueKindOf(old);
  const remarks: [boolean, string, string][] = [
    [
      old.ending === 'raised' && old.message !== next.message,
      'exception-message',
      `Both raise ${old.exception}, with other words: ${quoted(old.message)}, and now ${quoted(next.message)}.`,
    ],
    [
      old.lazy && !next.lazy,
      'no-longer-lazy',
      'The original returns an iterator, and the new version a list of the same items.',
    ],
    [
      old.pending !== '' && next.pending === '',
      'no-longer-pending',
      `When the original returns, ${old.pending} is still pending. In the new version nothing is.`,
    ],
    [
      next.reused && !old.reused,
      'result-reused',
      'The new version returns the very same object when called again, so a caller that changes it changes later results.',
    ],
    [
      old.cut || next.cut,
      'values-cut',
      'There were too many values or files to read them all, so only the first were compared.',
    ],
    [
      opaque !== null,
      'opaque-result',
      `The result is a ${opaque}, which cannot be compared. Observe an expression that uses result.`,
    ],
  ];
  return remarks.filter(([applies]) => applies).map(([, code, text]) => ({ code, text }));
}
