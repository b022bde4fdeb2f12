/** Reads rows of named fields from JSON Lines, a JSON list or CSV, however they were saved. */
import { parse } from 'csv-parse/sync';
import { InputError, messageOf, orNothing } from '../core/errors';
import { readUserText } from '../host/files';

/** Keyed by `fieldName`. An empty cell is left out. */
export type Fields = Record<string, unknown>;

export interface RecordKind<Item> {
  /** Such as "suite". */
  what: string;
  /** Each list of columns that makes a row of a table its header. */
  headers: readonly (readonly string[])[];
  /** How a record should look, as a sentence. */
  advice: string;
  /** Throws `RecordFault` for a record that cannot be used. */
  read(fields: Fields, where: string): Item;
}

/** Its message continues "Line 3 of FILE …". */
export class RecordFault extends Error {}

const MOST_BYTES = 200_000_000;
const DELIMITERS = [',', ';', '\t', '|'];
/** Titles and notes may stand above a table's header. */
const HEADER_WITHIN_LINES = 30;

/** `HumanEval_ID`, `Humaneval id` and `humanevalid` are one name. */
const fieldName = (written: string): string => written.toLowerCase().replace(/[^a-z0-9]/g, '');

export function readRecords<Item>(file: string, kind: RecordKind<Item>): Item[] {
  return parseRecords(readUserText(file, kind.what, MOST_BYTES), file, kind);
}

export function parseRecords<Item>(saved: string, name: string, kind: RecordKind<Item>): Item[] {
  const items: Item[] = [];
  const fault = (where: string, problem: string): InputError =>
    new InputError('bad-file', `In ${name}, ${where} ${problem}.`, kind.advice);
  const take = (where: string, record: unknown): void => {
    if (typeof record !== 'object' || record === null || Array.isArray(record)) {
      throw fault(where, 'is not a JSON object');
    }
    const given = Object.entries(record).filter(([, value]) => value !== null);
    const fields = Object.fromEntries(given.map(([key, value]) => [fieldName(key), value]));
    try {
      items.push(kind.read(fields, where));
    } catch (error) {
      throw error instanceof RecordFault ? fault(where, error.message) : error;
    }
  };

  // As copied from a chat or a page. Lines keep their numbers.
  const text = saved.replace(/^```\w*(\n[^]*\n)```\s*$/, '$1');
  const table = findTable(text, kind.headers);
  if (table) readTable(text, table, take, fault);
  else if (text.startsWith('PK\x03\x04')) {
    throw new InputError('bad-file', `${name} is a workbook or an archive.`, 'Save it as CSV.');
  } else if (/^\s*($|[[{#/])/.test(text)) readJson(text, take, fault);
  else {
    const wanted = kind.headers[0]!.join(' and ');
    throw new InputError(
      'bad-file',
      `${name} is neither JSON Lines nor a table with the columns ${wanted}.`,
      kind.advice,
    );
  }
  if (items.length > 0) return items;
  throw new InputError('bad-file', `The ${kind.what} ${name} is empty.`, kind.advice);
}

type Take = (where: string, record: unknown) => void;
type Fault = (where: string, problem: string) => InputError;

function readJson(text: string, take: Take, fault: Fault): void {
  const whole = attempt(text);
  if (Array.isArray(whole)) return whole.forEach((item, at) => take(`item ${at + 1}`, item));
  if (whole !== undefined) return take('line 1', whole);
  for (const [at, written] of text.split('\n').entries()) {
    // Joining files leaves a byte order mark inside, and `trim` takes that too.
    const line = written.trim().replace(/,$/, '');
    if (/^($|#|\/\/|[[\]]$)/.test(line)) continue;
    const record = attempt(line) ?? attempt(withoutNaN(line).replace(/,\s*\}$/, '}'));
    if (record === undefined) throw fault(`line ${at + 1}`, 'is not whole JSON');
    take(`line ${at + 1}`, record);
  }
}

/** Python writes a table's missing value as NaN, which JSON lacks. */
function withoutNaN(json: string): string {
  let inString = false;
  return json.replace(/\\.|"|\bNaN\b/g, (token) => {
    if (token === '"') inString = !inString;
    return token === 'NaN' && !inString ? 'null' : token;
  });
}

const attempt = (json: string): unknown => orNothing<unknown>(() => JSON.parse(json));

interface Table {
  delimiter: string;
  columns: string[];
  /** The header's line, from 1. */
  line: number;
}

function findTable(text: string, headers: RecordKind<unknown>['headers']): Table | undefined {
  for (const [at, line] of text.split('\n', HEADER_WITHIN_LINES).entries()) {
    if (/^\s*\[?\s*\{/.test(line)) return undefined;
    for (const delimiter of DELIMITERS) {
      const columns = line.split(delimiter).map(fieldName);
      const fits = headers.some((needed) => needed.every((column) => columns.includes(column)));
      if (fits) return { delimiter, columns, line: at + 1 };
    }
  }
  return undefined;
}

function readTable(text: string, table: Table, take: Take, fault: Fault): void {
  const { delimiter, columns } = table;
  let lastLine = table.line;
  let start = 0;
  for (let line = 0; line < table.line; line++)
    start = text.indexOf('\n', start) + 1 || text.length;
  const visit = (cells: string[], { lines }: { lines: number }): null => {
    const where = `line ${lastLine + 1}`;
    lastLine = table.line + lines;
    const filled = cells.flatMap((cell, at) => (cell.trim() ? [[columns[at], cell] as const] : []));
    // An empty row, or the header again where two files were joined.
    if (filled.every(([column, cell]) => column === fieldName(cell))) return null;
    if (filled.some(([column]) => column === undefined)) {
      throw fault(where, `has ${cells.length} cells, and the header has ${columns.length}`);
    }
    take(where, Object.fromEntries(filled));
    return null;
  };
  try {
    const lenient = { relax_column_count: true, relax_quotes: true, ltrim: delimiter !== '\t' };
    parse(text.slice(start), { delimiter, ...lenient, on_record: visit });
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw fault(`line ${lastLine + 1}`, `is not whole CSV (${messageOf(error).split(':')[0]})`);
  }
}

/** A field that should be text. A number is taken as its digits. */
export function textField(fields: Fields, name: string): string | undefined {
  const value = fields[name];
  if (typeof value === 'number') return String(value);
  if (value === undefined || typeof value === 'string') return value?.trim() ? value : undefined;
  throw new RecordFault(`has a "${name}" that is not text`);
}
