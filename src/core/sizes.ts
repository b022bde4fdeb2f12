import { InputError } from './errors';

export interface Sizes {
  name: string;
  values: number[];
}

const MOST_SIZES = 40;

/** Reads `n=1,2,4`. A name alone takes `usual`, if there are any. The values come back ascending. */
export function parseSizes(text: string, usual: readonly number[] = []): Sizes {
  const [, name, list] = /^\s*([\p{L}_][\p{L}\p{N}_]*)\s*(?:=(.*))?$/su.exec(text) ?? [];
  const written = list?.split(/[\s,]+/).filter(Boolean);
  const values = written?.map((value) => Number(value.replaceAll('_', ''))) ?? [...usual];
  const whole = values.every((value) => Number.isSafeInteger(value) && value >= 0);
  if (name === undefined || !whole || values.length === 0 || values.length > MOST_SIZES) {
    const example = usual.slice(0, 3).join(',') || '100,1000,10000';
    throw new InputError(
      'bad-option',
      `"${text}" does not give sizes.`,
      `Write a name and up to ${MOST_SIZES} whole numbers, such as n=${example}.`,
    );
  }
  return { name, values: [...new Set(values)].sort((a, b) => a - b) };
}
