/** The words by which a script may read input that its prompt does not give. */
import type { RunTarget } from '../../core/run';
import { codeOf } from '../../core/words';

const READERS = `open read_text read_bytes read_csv read_table read_json read_excel read_parquet
  read_pickle loadtxt genfromtxt imread load_workbook FileType ZipFile fileinput.input readFile
  readFileSync createReadStream openSync`.split(/\s+/);
const READING = new RegExp(String.raw`\b(?:${READERS.join('|')})\(`);
/** It opens standard input, or a file to fill. */
const HARMLESS = /\((?:0\b|['"]\/dev\/stdin|process\.stdin)|\bopen\(.*['"][wax]b?['"]/;
const PATH = /(['"`])([^'"`]*[./][^'"`]*)\1/g;
const ARGUMENTS = ['argv', 'parse_args(', 'parse_known_args(', 'parseArgs(', 'fileinput'];

/** `ranText` has the lines that ran. No probe tells which files were read, so this errs towards "any". */
export function unshownInputs(
  { inputFiles = [] }: RunTarget,
  ranText: string,
): { words: string[]; what: string }[] {
  const hidden = inputFiles.find(({ text }) => text === null);
  const names = inputFiles.map(({ name }) => name);
  const reading = ranText
    .split('\n')
    .filter((line) => READING.test(codeOf(line)) && !HARMLESS.test(line));
  const namesAnother = reading.some((line) =>
    [...line.matchAll(PATH)].some(([, , name]) => !names.includes(name!)),
  );
  // With no file named, `fileinput` reads standard input.
  const own = reading.filter((line) => !line.includes('fileinput.input()'));
  const readsAnother = namesAnother || own.length > names.length;
  const readers = READERS.map((name) => (name.includes('.') ? name : `${name}(`));
  if (hidden)
    return [
      { words: [...ARGUMENTS, ...readers], what: `${hidden.name}, which the prompt does not show` },
    ];
  return readsAnother ? [{ words: readers, what: 'a file that the prompt does not show' }] : [];
}
