import { formatSeconds } from '../../core/format';
import { SIDES, type Both, type ChangedFile, type Review, type Side } from '../format';
import { alignLines } from '../versions/changes';
import { formatShare, heatOf } from '../../document/words';

const CONTEXT_LINES = 3;
const MOST_ROWS = 1500;

export interface HotMark {
  share: number;
  /** From 1 to 3. */
  level: number;
  /** `84% · 12 ms`. */
  text: string;
}

export interface DiffCell {
  line: number;
  changed: boolean;
  heat: HotMark | null;
  unreached: boolean;
}

/** A number stands for that many rows that are left out. */
export type DiffRow = Both<DiffCell | null> | number;

export interface FileView extends Pick<ChangedFile, 'file' | 'text' | 'functions'> {
  rows: DiffRow[];
}

/** By line, the hot lines of one version. Shares are of that version's own time. */
export function heatMarks(
  { heatCase }: Review,
  { heat }: ChangedFile,
  side: Side,
): Map<number, HotMark> {
  const total = heatCase?.seconds[side];
  const marks = new Map<number, HotMark>();
  for (const { line, seconds } of (total && heat[side]) || []) {
    const share = Math.min(1, seconds / total!);
    const level = heatOf(share);
    if (level > 0)
      marks.set(line, { share, level, text: `${formatShare(share)} · ${formatSeconds(seconds)}` });
  }
  return marks;
}

/** The two texts side by side, around what changed or is hot. */
export function fileView(review: Review, changed: ChangedFile): FileView {
  const heat = { old: heatMarks(review, changed, 'old'), new: heatMarks(review, changed, 'new') };
  const rows: Both<DiffCell | null>[] = [];
  const next = { old: 0, new: 0 };
  for (const pair of alignLines(changed.text)) {
    const same = pair.old !== null && pair.new !== null;
    // Removed and added lines share rows, up to the next line that both have.
    if (same) next.old = next.new = rows.length;
    for (const side of SIDES) {
      const line = pair[side];
      if (line === null) continue;
      const unreached = side === 'new' && (changed.unreached?.includes(line) ?? false);
      (rows[next[side]++] ??= { old: null, new: null })[side] = {
        line,
        changed: !same,
        heat: heat[side].get(line) ?? null,
        unreached,
      };
    }
  }
  const matters = rows.map((row) => SIDES.some((side) => row[side]?.changed || row[side]?.heat));
  const shown: DiffRow[] = [];
  for (const [at, row] of rows.entries()) {
    const last = shown.at(-1);
    const near = matters
      .slice(Math.max(0, at - CONTEXT_LINES), at + CONTEXT_LINES + 1)
      .includes(true);
    if (near && shown.length < MOST_ROWS) shown.push(row);
    else if (typeof last === 'number') shown[shown.length - 1] = last + 1;
    else shown.push(1);
  }
  return { file: changed.file, text: changed.text, functions: changed.functions, rows: shown };
}
