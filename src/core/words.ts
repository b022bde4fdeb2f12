/** What a piece of code names, told from its text alone, in any language. */

const NAME = /[\p{L}_$][\p{L}\d_$]*/gu;
const KEYWORD =
  /^(as|assert|async|await|case|class|const|def|del|elif|else|export|for|from|function|if|import|in|let|match|new|not|of|raise|return|static|switch|throw|var|while|with|yield)$/;

export const escapeForPattern = (text: string): string =>
  text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

export const namesIn = (text: string): string[] =>
  (text.match(NAME) ?? []).filter((name) => !KEYWORD.test(name));

const PROSE =
  /("""[^]*?"""|'''[^]*?'''|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`)|(?<!\S)#(?!\w).*|(?<=^|[;{},])[ \t]*\/\/.*/gm;
const TYPE =
  /^([ \t]*(?!else|try|finally|default)(?:const |let |var )?[\p{L}\d_$.]+) ?:[^=\n]+(?==[^=>])/gmu;

/** Without comments, a variable's type, and the text of strings, but for what is put into them. */
export const codeOf = (text: string): string =>
  text
    .replace(PROSE, (_, string: string | undefined, at: number) => {
      const isTemplate = string?.[0] === '`' || /[fF]r?$/.test(text.slice(Math.max(0, at - 2), at));
      return isTemplate ? ` ${string?.match(/\{[^{}]*\}/g)?.join('') ?? ''}` : ' ';
    })
    .replace(TYPE, '$1 ');

/** Its names. One that is called is also there as `open(`, and a member as `os.name`. */
export function wordsOf(text: string): string[] {
  const code = codeOf(text);
  const called = code.match(/[\p{L}_$][\p{L}\d_$]*\(?/gu)?.filter((word) => word.endsWith('('));
  const members = [...code.matchAll(/(?<![\w$])(?=([a-zA-Z]+\.[a-zA-Z]\w*))/g)].map(
    ([, pair]) => pair!,
  );
  return [...namesIn(code), ...(called ?? []), ...members];
}

const LOOP_TARGETS = /\bfor\b([^=]{1,200}?)\b(?:in|of)\b/;
const ASSIGNED = /^([^=]{1,200}?[^=!<>])=(?![=>])/;
const RENAMED = /\bas ([\p{L}\d_$]+)/gu;
/** `out` in `out.append(x)`, and `heap` in `heappush(heap, x)`. */
const CHANGED_BY_CALL =
  /^\s*(?:await )?(?:([\p{L}\d_$.]+)\.[\p{L}\d_$]+\(|([\p{L}\d_$]+)\[|[\p{L}\d_$]+\(([\p{L}\d_$.]+))/u;

/** A line that begins with a call which only reports something. */
export const LOGGING = /^\s*(debug|print|warn\w*|_?log(ger|ging)?|console)(\.\w+)?\(.*/i;

/** What stands before an assignment's `=`, which is not that of a keyword argument. */
function assignedIn(line: string): string {
  const before = ASSIGNED.exec(line)?.[1] ?? '';
  return /[\p{L}\d_$]\([^)]*$/u.test(before) ? '' : before;
}

/** The names to which a line gives new values. */
export function boundBy(text: string): string[] {
  const line = codeOf(text);
  const assigned = assignedIn(line);
  const isPlain = !/[.()]|[\p{L}\d_$]\[[^\]]|[-+*/%|&^<>?]$/u.test(
    assigned.replace(/^\s*for \(/, ''),
  );
  const renamed = [...line.matchAll(RENAMED)].map(([, name]) => name);
  return namesIn([LOOP_TARGETS.exec(line)?.[1], isPlain ? assigned : '', ...renamed].join(' '));
}

/** The names that a line may bind or change. */
export function changedBy(text: string): string[] {
  const line = codeOf(text);
  const called = CHANGED_BY_CALL.exec(line);
  const changed = called ? (called[1] ?? called[2] ?? called[3]!) : assignedIn(line);
  return [...boundBy(text), ...namesIn(changed)];
}

/** The parameters in the header of the function called `name`. */
export function parametersIn(header: string, name: string): string[] {
  // Types and defaults are not parameters, nor is a body on the header's line.
  const list = header
    .replaceAll('\n', ' ')
    .replace(/^[^(]*?[=:](?!>)/, '')
    .replace(/(:|=(?!>))[^,()]*|=>.*/g, '');
  return wordsOf(list).filter((word) => !word.endsWith('(') && !name.split('.').includes(word));
}
