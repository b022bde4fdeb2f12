/** Settles which pieces of a reply are its answer, and which are drafts, working or data. */
import { append } from '../../core/lists';
import type { PredictedField } from '../../core/prediction';
import type { Piece } from './pieces';
import { amended, fieldsOf, mentions, nothingSaid, saying, type Said } from './said';

/**
 * How plainly a piece is the answer. The last of the plainest counts, so that a list of data in a
 * closing remark does not displace the answer before it.
 */
const PLAINNESS = { inProse: 1, setApart: 2, named: 2, final: 3 } as const;

type Label = Extract<Piece, { form: 'label' }>;

function plainnessOf(piece: Piece): number {
  if (piece.form !== 'label') return PLAINNESS[piece.prominence];
  return piece.weight === 'final' ? PLAINNESS.final : PLAINNESS.named;
}

export interface Chosen {
  said: Said;
  /** The text of an answer that came after the chosen one, and of which nothing could be read. */
  later?: string;
}

/** `brokenOff`: the model was stopped, so what does not stand out is its working. */
export function answerAmong(pieces: Iterable<Piece>, brokenOff: boolean): Chosen {
  let main: Piece | undefined;
  let floor: number = brokenOff ? PLAINNESS.setApart : PLAINNESS.inProse;
  let unreadable = nothingSaid();
  const labels = new Map<PredictedField, Label[]>();
  for (const piece of pieces) {
    const plainness = plainnessOf(piece);
    if (piece.form === 'label' && !piece.said.read.trace) {
      const [field] = fieldsOf(piece.said) as [PredictedField];
      append(labels, field, piece);
    } else if (Object.keys(piece.said.read).length === 0) {
      if (plainness === PLAINNESS.final) unreadable = piece.said;
    } else if (plainness >= floor && !isData(piece, main, labels.get('outcome')?.at(-1))) {
      const builds = main && plainness === floor && buildsOn(piece, main);
      main = builds ? { ...piece, said: amended(main!.said, piece.said) } : piece;
      floor = plainness;
      if (plainness > PLAINNESS.inProse) unreadable = nothingSaid();
    }
  }
  let said = amended(unreadable, main?.said ?? nothingSaid());
  for (const [field, own] of labels) {
    const final = own.findLast(({ weight }) => weight === 'final');
    const corrects =
      final && field in final.said.read && !isBareKind(final.said) && final.at > (main?.at ?? 0);
    if (corrects || !mentions(said, field))
      said = amended(said, labelFor(field, own, main, brokenOff));
  }
  const passedOver = fieldsOf(unreadable).find((field) => field in said.read);
  return { said, later: passedOver && unreadable.unread[passedOver] };
}

/** Whether a list is only the result again, a part of the trace again, or some other value. */
function isData(piece: Piece, main: Piece | undefined, labelled: Label | undefined): boolean {
  const { trace, traceCut } = piece.said.read;
  // A closing remark may give the start of the trace again.
  const repeats = traceCut && trace?.every((step, at) => step === main?.said.read.trace?.[at]);
  if (piece.form !== 'object' && repeats && main?.said.read.traceCut === false) return true;
  if (piece.form !== 'list' || !main?.said.read.trace) return false;
  if (main.form === 'label' && piece.prominence === 'setApart') return true;
  const result = (main.said.read.outcome ?? labelled?.said.read.outcome)?.value;
  return result?.replace(/\s/g, '') === JSON.stringify(trace);
}

/** An answer may come as several objects, or be followed by one that corrects a field. */
function buildsOn(piece: Piece, main: Piece): boolean {
  if (plainnessOf(piece) !== PLAINNESS.final) return false;
  if (piece.form !== 'object') return true;
  const overlaps = fieldsOf(piece.said).some((field) => mentions(main.said, field));
  return !overlaps || !mentions(piece.said, 'trace');
}

/** The working has labels too, such as an inner call's "Result:", so one counts only if it is sure. */
function labelFor(
  field: PredictedField,
  all: Label[],
  main: Piece | undefined,
  brokenOff: boolean,
): Said {
  const isRead = ({ said }: Label): boolean => field in said.read;
  const beside = all.filter(
    ({ block, weight, at }) => block === main?.block && (weight !== 'passing' || at > main.at),
  );
  const final = all.filter(({ weight }) => weight === 'final').slice(-1);
  const isAllOfIt = brokenOff || (main?.form === 'object' && mentions(main.said, 'trace'));
  const titled = isAllOfIt ? [] : all.filter(({ weight }) => weight === 'titled');
  const passing = isAllOfIt
    ? []
    : all.filter(({ weight }) => weight === 'passing' || weight === 'sentence');
  const sure = [final, beside, titled].find((some) => some.length > 0) ?? [];
  // "Outcome: returned" says less than the "Value: 8" that follows it.
  const telling = sure.filter((label) => isRead(label) && !isBareKind(label.said));
  const values = new Set(telling.map(({ said }) => JSON.stringify(said.read[field])));
  if (values.size > 1) return saying(field, null, [...values].map(shown).join(' and '));
  const last = telling.at(-1) ?? sure.findLast((label) => !isRead(label)) ?? sure.at(-1);
  if (last) return last.said;
  const remark = passing.at(-1)?.said;
  if (remark === undefined) return nothingSaid();
  return saying(field, null, remark.unread[field] ?? shown(JSON.stringify(remark.read[field])));
}

const isBareKind = ({ read: { outcome } }: Said): boolean =>
  (outcome?.kind === 'returned' || outcome?.kind === 'raised') && Object.keys(outcome).length === 1;

function shown(json: string): string {
  const { value, exception, kind } = JSON.parse(json) as Record<string, string | undefined>;
  return value ?? exception ?? kind ?? json;
}
