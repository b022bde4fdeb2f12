/** Turns a cell into plain Python, with every line where it was. */
import { Scanner } from '../../../core/scanner';

/** A piece of IPython's own syntax. */
export interface Magic {
  /** Such as `%matplotlib` or `!pip`. Its arguments are dropped, since they may hold a secret. */
  name: string;
  line: number;
  /** It only wraps code, and that code is kept. */
  unwrapped: boolean;
}

/** These run their code once, in the notebook's own scope. */
const WRAPS_LINE = /^%(time|prun)[ \t]+(?![\s#]|-[-a-zA-Z]+(\s|$)|$)/;
const WRAPS_CELL = /^%%(capture\b.*|(time|prun)\s*(#.*)?)$/;
/** IPython takes these for magics when they are all of a cell. As Python they would not parse. */
const WITHOUT_SIGN =
  /^\s*(?=(pip|conda|cd|ls|cat|mkdir|run|env|matplotlib|load_ext|time|timeit) +(?!(if|in|is|and|or|not)\b)[\w~].*\s*$)/;

/** The parts of a statement that decide where it ends. A string left open ends as Python's does. */
const TOKEN =
  /"""(?:\\[^]|[^])*?(?:"""|$)|'''(?:\\[^]|[^])*?(?:'''|$)|"(?:\\[^]|[^"\n])*"?|'(?:\\[^]|[^'\n])*'?|#[^\n]*|\\\n|=[ \t]*(?=!|%[a-zA-Z])|\?+[ \t]*(?=\n|$)|[()[\]{}\n]/g;
const REST_OF_LINE = /(?:\\\n|[^\n])*/y;

const newlinesIn = (text: string): string => text.replace(/[^\n]/g, '');
const nameOf = (command: string): string => /^(%+|!+)[\w.-]*/.exec(command)?.[0] ?? 'help with ?';

/**
 * Moves to the end of the statement that begins here. If it is IPython's, gives the offset of its
 * command, which in `files = !ls` follows the `=`.
 */
function passStatement(scanner: Scanner): number | undefined {
  const start = scanner.at;
  const command = (at: number): number => {
    scanner.at = at;
    scanner.take(REST_OF_LINE);
    return at;
  };
  if (/[%!?]/.test(scanner.text[start] ?? '')) return command(start);
  for (let depth = 0, token; (token = scanner.take(TOKEN)?.[0]);) {
    if (/^[([{]/.test(token)) depth++;
    else if (/^[)\]}]/.test(token)) depth = Math.max(0, depth - 1);
    else if (depth > 0) continue;
    else if (token.startsWith('=')) return command(scanner.at);
    else if (token.startsWith('?')) return start;
    else if (token === '\n') return void scanner.at--;
  }
  scanner.at = scanner.text.length;
  return undefined;
}

function withoutLineMagics(text: string, found: Magic[]): string {
  let [scanner, python] = [new Scanner(text), ''];
  while (scanner.at < scanner.text.length) {
    const gap = scanner.take(/\s*/y)![0];
    const start = scanner.at;
    const at = passStatement(scanner);
    python += gap;
    if (at === undefined) {
      python += scanner.text.slice(start, scanner.at);
      continue;
    }
    const command = scanner.text.slice(at, scanner.at);
    const [name, wrapper] = [nameOf(command), WRAPS_LINE.exec(command)?.[0]];
    found.push({ name, line: newlinesIn(python).length + 1, unwrapped: wrapper !== undefined });
    if (wrapper === undefined) {
      // A block must keep a statement.
      const filler = /[ \t]$/.test(python) ? 'pass  ' : '';
      python += `${filler}# skipped: ${name}${newlinesIn(scanner.text.slice(start, scanner.at))}`;
    } else {
      // What it wraps may be a magic too.
      scanner = new Scanner(
        scanner.text.slice(start, at) + scanner.text.slice(at + wrapper.length),
      );
    }
  }
  return python;
}

/** As in IPython, a cell whose code begins indented loses that much from every line. */
function dedented(lines: string[]): string[] {
  const indent = /^[ \t]*/.exec(lines.find((line) => /^\s*[^\s#]/.test(line)) ?? '')![0];
  return lines.map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line));
}

/** `source` has plain line endings. Plain Python comes back as it is. */
export function pythonIn(source: string): { text: string; magics: Magic[] } {
  const lines = source.replace(WITHOUT_SIGN, '$&%').split('\n');
  const magics: Magic[] = [];
  for (const [index, line] of lines.entries()) {
    if (line.trim() === '') continue;
    if (!/^\s*%%\w+(\s|$)/.test(line)) break;
    const [name, unwrapped] = [nameOf(line.trim()), WRAPS_CELL.test(line.trim())];
    magics.push({ name, line: index + 1, unwrapped });
    lines[index] = unwrapped ? `# ${name}` : `# skipped: ${name}`;
    if (!unwrapped) lines.fill('', index + 1);
  }
  return { text: withoutLineMagics(dedented(lines).join('\n'), magics), magics };
}
