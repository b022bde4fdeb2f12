/** What a piece of code names, told from its text alone, in any language. */

const NAME = /[\p{L}_$][\p{L}\d_$]*/gu;
const KEYWORD =
  /^(as|assert|async|await|case|class|const|def|del|elif|else|export|for|from|function|if|import|in|let|match|new|not|of|raise|return|static|switch|throw|var|while|with|yield)$/;

const namesIn = (text: string): string[] =>
  (text.match(NAME) ?? []).filter((name) => !KEYWORD.test(name));

/** Its names. One that is called is there twice: as `open`, and as `open(`. */
export const wordsOf = (text: string): string[] => [
  ...namesIn(text),
  ...(text.match(/[\p{L}_$][\p{L}\d_$]*\(?/gu) ?? []).filter((word) => word.endsWith('(')),
];

const LOOP_TARGETS = /\bfor\b([^=]{1,200}?)\b(?:in|of)\b/;
const ASSIGNED = /^([^=]{1,200}?[^=!<>])=(?![=>])/;
const RENAMED = /\bas ([\p{L}\d_$]+)/gu;
/** `out` in `out.append(x)`, and `heap` in `heappush(heap, x)`. */
const CHANGED_BY_CALL =
  /^\s*(?:await )?(?:([\p{L}\d_$.]+)\.[\p{L}\d_$]+\(|([\p{L}\d_$]+)\[|[\p{L}\d_$]+\(([\p{L}\d_$.]+))/u;

/** What stands before an assignment's `=`, which is not that of a keyword argument. */
function assignedIn(line: string): string {
  const before = ASSIGNED.exec(line)?.[1] ?? '';
  return /[\p{L}\d_$]\([^)]*$/u.test(before) ? '' : before;
}

/** The names to which a line gives new values. */
export function boundBy(line: string): string[] {
  const assigned = assignedIn(line);
  const isPlain = !/[.()]|[\p{L}\d_$]\[[^\]]|[-+*/%|&^<>?]$/u.test(
    assigned.replace(/^\s*for \(/, ''),
  );
  const renamed = [...line.matchAll(RENAMED)].map(([, name]) => name);
  return namesIn([LOOP_TARGETS.exec(line)?.[1], isPlain ? assigned : '', ...renamed].join(' '));
}

/** The names that a line may bind or change. */
export function changedBy(line: string): string[] {
  const called = CHANGED_BY_CALL.exec(line);
  const changed = called ? (called[1] ?? called[2] ?? called[3]!) : assignedIn(line);
  return [...boundBy(line), ...namesIn(changed)];
}
