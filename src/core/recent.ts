/** A short text counts as this long, which bounds the number that are kept. */
const LEAST_CHARS = 400;
const MOST_CHARS = 2_000_000;

const weightOf = ({ length }: string): number => Math.max(length, LEAST_CHARS);

/** `make`, with its results kept for the texts that were used last. Nobody may change a result. */
export function keepingRecent<Value>(
  make: (text: string) => Value,
  mostChars = MOST_CHARS,
): (text: string) => Value {
  const kept = new Map<string, Value>();
  let chars = 0;
  return (text) => {
    const value = kept.has(text) ? kept.get(text)! : make(text);
    if (!kept.delete(text)) chars += weightOf(text);
    for (const oldest of kept.keys()) {
      if (chars <= mostChars) break;
      kept.delete(oldest);
      chars -= weightOf(oldest);
    }
    kept.set(text, value);
    return value;
  };
}
