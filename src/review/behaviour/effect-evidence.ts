/** Says how two calls differ in what they do beside giving a value. */
import type { Trial, WrittenFile } from '../../languages/trial';
import { onBothSides, SIDES, type Both } from '../format';
import { LITERAL_CHARS, SHOWN_CHARS, type Evidence } from './evidence';
import { fromFirstDifference } from './value-text';

/** The place of a file that only one version writes. A name with the time in it is new each run. */
export const FILE_NAMES = 'which files it writes';

const quoted = (texts: Both<string>): Both<string> =>
  fromFirstDifference(texts, SHOWN_CHARS, (text) => JSON.stringify(text));

export function outputEvidence({ old, new: next }: Both<Trial>): Evidence[] {
  return (['stdout', 'stderr'] as const)
    .filter((stream) => old[stream] !== next[stream])
    .map((stream): Evidence => {
      const [text, how] = [old[stream], [old, next].map((one) => JSON.stringify(one[stream]))];
      return {
        kind: 'output',
        where: stream,
        ...quoted({ old: text, new: next[stream] }),
        expectations: text.length > LITERAL_CHARS ? [] : [{ kind: 'prints', stream, text }],
        place: stream,
        change: { scope: 'input', root: stream, place: stream, how },
      };
    });
}

export function fileEvidence(trials: Both<Trial>): Evidence[] {
  const names = new Set([...trials.old.files, ...trials.new.files].map(({ name }) => name));
  return [...names].flatMap((name): Evidence[] => {
    const files = onBothSides((side) => trials[side].files.find((file) => file.name === name));
    const { old, new: next } = files;
    // To a new file, adding is the same as writing.
    const wasThere = old?.hadContent || next?.hadContent;
    const lead = onBothSides((side) => (wasThere && files[side]?.appended ? 'gains ' : ''));
    const wholeOf = (file: WrittenFile | undefined): string =>
      file?.summary ?? (file ? JSON.stringify(file.text) : 'not written');
    const how = SIDES.map((side) => lead[side] + wholeOf(files[side]));
    if (how[0] === how[1]) return [];
    const excerpts = quoted({ old: old?.text ?? '', new: next?.text ?? '' });
    const isTestable = !old || (old.text !== undefined && old.text.length <= LITERAL_CHARS);
    return [
      {
        kind: 'file',
        where: name,
        ...onBothSides(
          (side) =>
            lead[side] + (files[side]?.text === undefined ? wholeOf(files[side]) : excerpts[side]),
        ),
        expectations: isTestable ? [{ kind: 'writes', file: name, text: old?.text ?? null }] : [],
        place: old && next ? `the file ${name}` : FILE_NAMES,
        change: {
          scope: 'input',
          root: 'file',
          place: `file ${name}`,
          how,
        },
      },
    ];
  });
}

/** Work that only the original leaves is a remark: a caller who waited for it loses nothing. */
export function pendingEvidence({ old, new: next }: Both<Trial>): Evidence[] {
  if (old.pending || !next.pending) return [];
  return [
    {
      kind: 'pending',
      where: 'on return',
      old: 'all its work is done',
      new: `${next.pending} is still pending`,
      expectations: [{ kind: 'settles' }],
      place: 'the work that it leaves',
      change: {
        scope: 'function',
        root: 'on return',
        place: 'on return',
        how: ['work is pending'],
      },
    },
  ];
}
