import type { TerminalOptions } from '../document/terminal-text';
import type { Form, Printable } from './kind';

export const jsonText = <Result>(kind: Printable<Result>, result: Result): string =>
  `${JSON.stringify(kind.toJson?.(result) ?? result)}\n`;

export async function terminalText<Result>(
  kind: Printable<Result>,
  result: Result,
  options: TerminalOptions = { colour: false, width: 100 },
): Promise<string> {
  return (await import('../document/terminal')).renderTerminal(kind.toDocument(result), options);
}

/** Each renderer is loaded when it is first used. */
export function formsOf<Result>(kind: Printable<Result>): Form<Result>[] {
  const json = (result: Result): string => jsonText(kind, result);
  const form = (label: string, extension?: string, render?: Form<Result>['render']) =>
    extension && render ? [{ label, extension, render }] : [];
  return [
    ...form('Foretrace file', kind.extension, json),
    ...form('JSON', '.json', json),
    ...form('Markdown', '.md', async (result) =>
      (await import('../document/markdown')).renderMarkdown(kind.toDocument(result)),
    ),
    ...form('Web page', '.html', async (result) =>
      (await import('../document/html')).renderHtml(kind.toDocument(result)),
    ),
    ...form('Text', '.txt', (result) => terminalText(kind, result)),
    ...form('Table', '.csv', kind.toCsv?.bind(kind)),
    ...(kind.forms ?? []),
  ];
}

/** The form that a file's name asks for. The longest ending wins. */
export const formFor = <Result>(forms: Form<Result>[], file: string): Form<Result> | undefined =>
  forms
    .filter(({ extension }) => file.toLowerCase().endsWith(extension))
    .sort((a, b) => b.extension.length - a.extension.length)[0];
