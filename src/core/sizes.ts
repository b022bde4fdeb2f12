import { InputError } from './errors';

export interface Sizes {
  name: string;
  values: number[];
}

const MOST_SIZES = 40;

/** Reads `n=1,2,4`. The values come back ascending. With `nameAlone`, `n` is read too, with none. */
export function parseSizes(text: string, { nameAlone = false } = {}): Sizes {
  const [, name, list] = /^\s*([\p{L}_][\p{L}\p{N}_]*)\s*(?:=(.*))?$/su.exec(text) ?? [];
  const written = list?.split(/[\s,]+/).filter(Boolean);
  const values = written?.map((value) => Number(value.replaceAll('_', ''))) ?? [];
  const whole = values.every((value) => Number.isSafeInteger(value) && value >= 0);
  const tooFew = values.length === 0 && !(nameAlone && list === undefined);
  if (name === undefined || !whole || tooFew || values.length > MOST_SIZES) {
    const example = nameAlone ? '1,3,10' : '100,1000,10000';
    throw new InputError(
      'bad-option',
      `"${text}" does not give sizes.`,
      `Write a name and up to ${MOST_SIZES} whole numbers, such as n=${example}.`,
    );
  }
  return { name, values: [...new Set(values)].sort((a, b) => a - b) };
}
