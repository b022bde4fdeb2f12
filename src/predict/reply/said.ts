import type { Predicted, PredictedField } from '../../core/prediction';

/** What one part of a reply says. A field that it does not mention is in neither. */
export interface Said {
  read: Partial<Predicted>;
  /** The text that stands for a field and was not understood. */
  unread: Partial<Record<PredictedField, string>>;
}

export const nothingSaid = (): Said => ({ read: {}, unread: {} });

export const mentions = ({ read, unread }: Said, field: PredictedField): boolean =>
  field in read || field in unread;

export const fieldsOf = ({ read, unread }: Said): PredictedField[] =>
  Object.keys({ ...read, ...unread }).filter((key): key is PredictedField => !key.endsWith('Cut'));

/** `later` replaces what `earlier` says of the same fields, even if it is not understood. */
export function amended(earlier: Said, later: Said): Said {
  const [read, unread] = [{ ...earlier.read }, { ...earlier.unread }];
  for (const field of fieldsOf(later)) {
    delete read[field];
    delete unread[field];
    if (field === 'trace' || field === 'counts' || field === 'checkpoints')
      delete read[`${field}Cut`];
  }
  return { read: { ...read, ...later.read }, unread: { ...unread, ...later.unread } };
}

/** A field's value, or else its text as not understood. */
export function saying<Field extends PredictedField>(
  field: Field,
  value: Predicted[Field] | null,
  text: string,
): Said {
  return value === null
    ? { read: {}, unread: { [field]: text } }
    : { read: { [field]: value }, unread: {} };
}
