/** Figures as people read them. */

/** By hand, because the first `toLocaleString` takes longer than a small call's whole trace. */
export const formatCount = (count: number): string =>
  String(Number(count.toFixed(3))).replace(/\d+/, (whole) =>
    whole.replace(/\B(?=(\d{3})+$)/g, ','),
  );

const figure = (value: number, digits = 3): string =>
  formatCount(Number(value.toPrecision(digits)));

function scaled(value: number, units: readonly string[], largest: number): string {
  // Rounding first keeps 999,999 bytes from showing as "1,000 kB".
  const rounded = Number(value.toPrecision(3));
  const fits = units.findIndex((_, index) => Math.abs(rounded) >= largest / 1000 ** index);
  const index = fits < 0 ? units.length - 1 : fits;
  return `${figure(rounded / (largest / 1000 ** index))} ${units[index]}`;
}

export const formatBytes = (bytes: number): string => scaled(bytes, ['GB', 'MB', 'kB', 'B'], 1e9);

export const formatSeconds = (seconds: number): string =>
  scaled(seconds, ['s', 'ms', 'µs', 'ns'], 1);

/** `1.3×`, `38×`, `1,200×`. */
export const formatFactor = (factor: number): string =>
  `${factor < 0.1 ? Number(factor.toPrecision(2)) : figure(factor, 2)}×`;

/** `1 step`, `11,838 steps`. */
export const plural = (count: number, noun: string, many = `${noun}s`): string =>
  `${formatCount(count)} ${count === 1 ? noun : many}`;

export const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** `Not judged, because …`, with one full stop. */
export const because = (lead: string, reason: string): string =>
  `${capitalized(lead)}, because ${reason.replace(/(?<![.?!…])$/, '.')}`;

/** One line of at most `length` characters. */
export function abbreviate(text: string, length: number): string {
  const line = text.replace(/\s+/g, ' ').trim();
  return line.length <= length ? line : `${line.slice(0, length - 1)}…`;
}

/** A final newline begins no line. */
export const splitLines = (text: string): string[] => text.replace(/\n$/, '').split('\n');

/** Without the indentation that its lines share, or blank lines around it. */
export function dedented(text: string): string {
  const lines = text.trimEnd().split('\n');
  const indent = Math.min(...lines.filter((line) => line.trim()).map((line) => line.search(/\S/)));
  return lines
    .map((line) => line.slice(indent))
    .join('\n')
    .replace(/^\n+/, '');
}
