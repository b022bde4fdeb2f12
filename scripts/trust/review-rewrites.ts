/** Correct, faster bodies for some of HumanEvalPack's problems, by number. Each follows its prompt. */

const python: Record<number, string> = {
  0: `ordered = sorted(numbers)
return any(b - a < threshold for a, b in zip(ordered, ordered[1:]))`,
  3: `from itertools import accumulate
return any(balance < 0 for balance in accumulate(operations))`,
  9: `from itertools import accumulate
return list(accumulate(numbers, max))`,
  24: `if n < 1:
    return None
if n == 1:
    raise ZeroDivisionError
factor = 2
while factor * factor <= n:
    if n % factor == 0:
        return n // factor
    factor += 1
return 1`,
  26: `seen, repeated = set(), set()
for number in numbers:
    (repeated if number in seen else seen).add(number)
return [number for number in numbers if number not in repeated]`,
  34: `return sorted(dict.fromkeys(l))`,
  35: `return max(l)`,
  40: `for at, first in enumerate(l):
    seen = set()
    for second in l[at + 1:]:
        if -first - second in seen:
            return True
        seen.add(second)
return False`,
  43: `seen = set()
for number in l:
    if -number in seen:
        return True
    seen.add(number)
return False`,
  55: `a, b = 0, 1
for _ in range(n):
    a, b = b, a + b
return a`,
  60: `return n * (n + 1) // 2 if n > 0 else 0`,
  63: `a, b, c = 0, 0, 1
for _ in range(n):
    a, b, c = b, c, a + b + c
return a`,
};

const javascript: Record<number, string> = {
  0: `const ordered = Float64Array.from(numbers).sort();
return ordered.some((number, at) => at > 0 && number - ordered[at - 1] < threshold);`,
  3: `let balance = 0;
return operations.some((change) => (balance += change) < 0);`,
  8: `return [numbers.reduceRight((a, b) => a + b, 0), numbers.reduce((a, b) => a * b, 1)];`,
  9: `let highest = -Infinity;
return numbers.map((number) => (highest = number > highest ? number : highest));`,
  14: `let prefix = '';
return string.split('').map((char) => (prefix += char));`,
  26: `const counts = new Map();
for (const number of numbers) counts.set(number, (counts.get(number) ?? 0) + 1);
return numbers.filter((number) => counts.get(number) === 1);`,
  27: `let flipped = '';
for (let at = 0; at < string.length; at++) {
  const upper = string[at].toUpperCase();
  flipped += upper === string[at] ? upper.toLowerCase() : upper;
}
return flipped;`,
  31: `for (let factor = 2; factor * factor <= n; factor++) if (n % factor === 0) return false;
return n >= 2;`,
  43: `const seen = new Set();
return l.some((number) => seen.has(-number) || !seen.add(number));`,
  46: `if (n < 0) return undefined;
let [a, b, c, d] = [0, 0, 2, 0];
for (let at = 0; at < n; at++) [a, b, c, d] = [b, c, d, a + b + c + d];
return a;`,
  52: `return l.reduce((a, b) => Math.max(a, b), -Infinity) < t;`,
};

const mapValues = (
  bodies: Record<number, string>,
  change: (body: string) => string,
): Map<number, string> =>
  new Map(Object.entries(bodies).map(([number, body]) => [Number(number), change(body)]));

export const REWRITES = {
  python: mapValues(python, (body) => `${body.replace(/^/gm, '    ')}\n`),
  js: mapValues(javascript, (body) => `${body}\n}\n`),
};
