import { isUtf8 } from 'node:buffer';
import { InputError } from '../../core/errors';
import { decodeUtf8, withPlainLineEndings } from '../../host/files';

/** PEP 263: a comment on the first line, or on the second after a comment or a blank. */
const CODING = /^(?:[ \t\f]*(?:#.*)?\n)??[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)/;

const BOM = /^\xEF\xBB\xBF/;

/** Python's names for encodings that iconv-lite knows by another. */
const ALIASES: Record<string, string> = { latin: 'latin1', u8: 'utf8', utf: 'utf8', ujis: 'eucjp' };

/** Decodes a source file as Python's `import` does: by its coding line, or else as UTF-8. */
export async function decodePython(bytes: Uint8Array, file: string): Promise<string> {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const refusal = (cause: string, nextStep = 'Save the file as UTF-8.'): InputError =>
    new InputError('cannot-read', `Python cannot read ${file}: ${cause}.`, nextStep);
  if (buffer.includes(0)) throw refusal('it holds null bytes, as a file saved in UTF-16 does');
  // One character for each byte.
  const raw = withPlainLineEndings(buffer.toString('latin1'));
  const declared = CODING.exec(raw.slice(0, 2000).replace(BOM, ''))?.[1];
  const name = declared?.toLowerCase().replace(/-(unix|dos|mac)$/, '') ?? 'utf8';
  const encoding = ALIASES[name] ?? name.replace(/[-_]/g, '');
  if (encoding.startsWith('utf8')) {
    const line = isUtf8(buffer) ? 0 : await firstLineNotUtf8(raw);
    if (line === 0) return decodeUtf8(buffer);
    throw refusal(
      `line ${line} is not UTF-8`,
      'Save the file as UTF-8, or name its encoding in a coding line.',
    );
  }
  const mend = 'Save the file as UTF-8, and remove its coding line.';
  if (BOM.test(raw))
    throw refusal(`it has UTF-8's byte-order mark, but its coding line names ${declared}`, mend);
  if (/^(latin1|iso88591)$/.test(encoding)) return raw;
  const { default: iconv } = await import('iconv-lite');
  if (!iconv.encodingExists(encoding)) {
    const problem = `The coding line of ${file} names ${declared}, which Foretrace cannot read.`;
    throw new InputError('cannot-read', problem, mend);
  }
  const text = withPlainLineEndings(iconv.decode(buffer, encoding));
  const line = text.split('\n').findIndex((one) => one.includes('\uFFFD')) + 1;
  if (line === 0) return text;
  throw refusal(`line ${line} is not ${declared}, which its coding line names`, mend);
}

/** 0 if there is none. Comments do not count, since `import` skips them undecoded. */
async function firstLineNotUtf8(raw: string): Promise<number> {
  const { parser } = await import('@lezer/python');
  let [code, at] = ['', 0];
  parser.parse(raw.replace(/[\x80-\xff]/g, '_')).iterate({
    enter({ name, from, to }) {
      if (name === 'Comment') [code, at] = [code + raw.slice(at, from), to];
    },
  });
  const lines = (code + raw.slice(at)).split('\n');
  return lines.findIndex((line) => !isUtf8(Buffer.from(line, 'latin1'))) + 1;
}
