/** A line's one icon in the gutter: its verdict, and beside that its predicted and actual heat. */
import type { Gutter, GutterMark } from '../../check/report/overlay/marks';
import { LINE_VERDICTS, type Tone } from '../../document/words';

export const toneOf = (mark: GutterMark | null): Tone =>
  mark === 'ran' || mark === null ? 'neutral' : LINE_VERDICTS[mark].tone;

const UNEQUAL = '<path d="M3.5 6h9M3.5 10h9M10 3l-4 10"/>';
const CROSS = '<path d="M4.5 4.5l7 7M11.5 4.5l-7 7"/>';
const DIAMOND = 'd="M8 2.5l5 5.5-5 5.5-5-5.5z"';

/** The glyphs of `LINE_VERDICTS` and of the divergence, drawn so that no font decides their look. */
const SHAPES: Record<GutterMark | NonNullable<Gutter['divergence']> | 'value', string> = {
  agrees: '<path d="M4 8.5l3 3 5-7"/>',
  'count-differs': UNEQUAL,
  close: '<path d="M3 6.5c2-3.5 3.5-1 5-.7s3 1.2 5-1.6M3 11.8c2-3.5 3.5-1 5-.7s3 1.2 5-1.6"/>',
  miscounted: UNEQUAL,
  'never-ran': CROSS,
  value: CROSS,
  'not-predicted': '<path d="M8 3.5v9M3.5 8h9"/>',
  'not-judged': '<path d="M5.3 5.6a2.7 2.6 0 1 1 4 2.3c-.9.5-1.3 1-1.3 1.9M8 13v.1"/>',
  outside: '<circle cx="8" cy="8" r="1"/>',
  ran: '<circle cx="8" cy="8" r="1"/>',
  here: `<path ${DIAMOND} fill="currentColor"/>`,
  inside: `<path ${DIAMOND}/>`,
};

/** An image cannot use a theme's colours, so these repeat the manifest's. */
const INKS = {
  good: { dark: '#57c785', light: '#1a7f37' },
  warn: { dark: '#e3b341', light: '#8a5d00' },
  bad: { dark: '#ff7b72', light: '#c9222e' },
  neutral: { dark: '#9da5b0', light: '#5f6873' },
  predictedHot: { dark: '#c9a6ff', light: '#7439cf' },
  hot: { dark: '#ffa657', light: '#d9620a' },
};

/** The icon is 19 units square, which is a line's usual height in pixels. */
const bar = (x: number, level: number, ink: string): string =>
  `<rect x="${x}" y="1" width="4" height="17" fill="${ink}" opacity=".16"/>` +
  `<rect x="${x}" y="${18 - (17 * level) / 3}" width="4" height="${(17 * level) / 3}" fill="${ink}"/>`;

/** An SVG image. Its title and description name what it shows. */
export function gutterIcon(gutter: Gutter, stale: boolean, scheme: 'dark' | 'light'): string {
  const { verdict, divergence, hasWrongCheckpoint, heat, predictedHeat } = gutter;
  const ink = (name: keyof typeof INKS): string => INKS[stale ? 'neutral' : name][scheme];
  // A mistake of any kind takes the place of a line's ✓.
  const mistake = divergence ?? (hasWrongCheckpoint ? 'value' : null);
  const shape = mistake ?? verdict;
  const isHot = heat + predictedHeat > 0;
  const more = [
    divergence && `divergence ${divergence}`,
    hasWrongCheckpoint && 'wrong checkpoint',
    isHot && `predicted heat ${predictedHeat}, actual heat ${heat}`,
  ];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 19 19" opacity="${stale ? 0.5 : 1}">`,
    verdict && `<title>${stale ? 'stale ' : ''}${verdict}</title>`,
    `<desc>${more.filter(Boolean).join(', ')}</desc>`,
    shape &&
      `<g transform="${isHot ? 'translate(-1.4 3.1) scale(.8)' : 'translate(-1 1.5)'}" color="${ink(mistake ? 'bad' : toneOf(verdict))}" fill="none" ` +
        `stroke="currentColor" stroke-width="1.9" stroke-linecap="round" stroke-linejoin="round">${SHAPES[shape]}</g>`,
    isHot && bar(10.5, predictedHeat, ink('predictedHot')) + bar(15, heat, ink('hot')),
    '</svg>',
  ]
    .filter(Boolean)
    .join('');
}
