/** Makes up texts that a regular expression is likely to match. It takes any text, in either dialect. */
import type { Random } from '../../core/random';

const PART =
  /\[\^?(?:\\[^]|[^\\\]])*\]|\\(?:x[\da-f]{2}|u\{[\da-f]+\}|u[\da-f]{4}|p\{[^}]*\}|[^])|\((?:\?(?:[:=!]|<[=!]|P?<\w+>|[a-z]+(?=\))))?|(?:[*+?]|\{\d+,?\d*\})\??|[^]/giu;
const MEMBER = /\\(?:x[\da-f]{2}|u\{[\da-f]+\}|u[\da-f]{4}|p\{[^}]*\}|[^])|[^]/giu;
const ESCAPED: Record<string, string> = {
  ...{ d: '019', w: 'aZ_1', s: ' \t\n', D: 'a-', W: ' -', S: 'a-' },
  ...{ n: '\n', r: '\r', t: '\t', f: '\f', v: '\v', 0: '\0' },
};
const MOST = { repeats: 8, depth: 8, chars: 40 };

export const looksLikePattern = (text: string): boolean =>
  /\\[dswb]|\[[^\]]+\]|\(\?|\(.*\|.*\)|\.[*+]/.test(text);

/** The characters that a part of a pattern may stand for. */
function charsOf(part: string): string[] {
  if (part[0] !== '\\' || part.length === 1) return [part];
  const code = /^\\[xu]\{?([\da-f]+)/i.exec(part)?.[1];
  if (code) return [String.fromCodePoint(Math.min(parseInt(code, 16), 0x10ffff))];
  if (/^\\p\{/i.test(part)) return ['é'];
  return /^\\[bBAZ1-9]/.test(part) ? [''] : [...(ESCAPED[part[1]!] ?? part.slice(1))];
}

export function textFor(pattern: string, random: Random): string {
  const pick = <Item>(items: readonly Item[]): Item => items[Math.floor(random() * items.length)]!;
  // Python's verbose patterns are laid out with spaces and comments.
  const bare = /\n +\S/.test(pattern) ? pattern.replace(/\s#\s.*|\s/g, '') : pattern;
  const parts: string[] = bare.match(PART) ?? [];
  let at = 0;

  const fromClass = (part: string): string => {
    const members: string[] = part.slice(1, -1).match(MEMBER) ?? [];
    const isNegated = members[0] === '^';
    // What a class leaves out is as telling as what it takes.
    if (isNegated && random() < 0.7) return 'a';
    const ends = members.filter((one, index) =>
      one === '-' ? index === 0 || index === members.length - 1 : index > 0 || !isNegated,
    );
    return pick(charsOf(pick(ends) ?? 'a'));
  };
  const timesFor = (repeat: string): number => {
    const [least, most = least] = repeat.match(/\d+/g)?.map(Number) ?? [];
    const counts = { '?': [0, 1], '*': [0, 1, 2], '+': [1, 1, 2, 3] }[repeat[0]!];
    return Math.min(pick(counts ?? [least!, most!]), MOST.repeats);
  };
  const single = (part: string, depth: number): (() => string) => {
    if (part[0] === '(' && depth < MOST.depth) return group(depth + 1);
    if (part[0] === '[' && part.length > 1) return () => fromClass(part);
    if (part === '.') return () => 'a';
    // A pattern may be put together from pieces, whose brackets do not pair.
    return () => (/^[$^()]$/.test(part) ? '' : pick(charsOf(part)));
  };
  const group = (depth: number): (() => string) => {
    const options: (() => string)[][] = [[]];
    for (let part = parts[at++]; part !== undefined; part = parts[at++]) {
      const option = options.at(-1)!;
      const [repeat, last] = [part, option.at(-1)];
      if (part === ')' && depth > 0) break;
      if (part === '|') options.push([]);
      else if (last && /^([*+?]|\{\d)/.test(part))
        option[option.length - 1] = () => last().repeat(timesFor(repeat)).slice(0, MOST.chars);
      else option.push(single(part, depth));
    }
    return () =>
      pick(options)
        .map((make) => make())
        .join('');
  };
  return [...group(0)()].slice(0, MOST.chars).join('');
}
