import path from 'node:path';
import type { Printable } from './kind';

/** One way to write a result to a file. */
export interface Form<Result> {
  /** Such as "Web page". */
  label: string;
  /** With its dot. */
  extension: string;
  render(result: Result): string | Promise<string>;
}

export const jsonText = <Result>(kind: Printable<Result>, result: Result): string =>
  `${JSON.stringify(kind.toJson?.(result) ?? result)}\n`;

export function formsOf<Result>(kind: Printable<Result>): Form<Result>[] {
  const json = (result: Result): string => jsonText(kind, result);
  const form = (label: string, extension?: string, render?: Form<Result>['render']) =>
    extension && render ? [{ label, extension, render }] : [];
  return [
    ...form('Foretrace file', kind.extension, json),
    ...form('JSON', '.json', json),
    ...form('Markdown', '.md', (result) => kind.markdown(result)),
    ...form('Web page', '.html', (result) => kind.html(result)),
    ...form('Text', '.txt', (result) => kind.terminal(result, { colour: false, width: 100 })),
    ...form('Table', '.csv', kind.toCsv?.bind(kind)),
  ];
}

/** The form that a file's name asks for. */
export const formFor = <Result>(forms: Form<Result>[], file: string): Form<Result> | undefined =>
  forms.find(({ extension }) => extension === path.extname(file).toLowerCase());
