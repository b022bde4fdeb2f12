import path from 'node:path';
import { InputError } from '../core/errors';
import { printable } from '../core/printable';
import { writeWhole } from '../host/files';
import type { TerminalOptions } from '../document/terminal-text';
import type { OutputFlags } from './flags';
import { terminalOptions } from './terminal';

type Text = string | Promise<string>;

/** The ways to show a result. `extension` names the file that Foretrace can open again. */
export interface Renderings<Result> {
  extension: string;
  terminal(result: Result, options: TerminalOptions): Text;
  markdown(result: Result): Text;
  html(result: Result): Text;
}

/** Checks `--out` at once, so that a mistake costs no measurement, and gives what prints and saves. */
export function printerOf<Result>(
  flags: OutputFlags,
  show: Renderings<Result>,
): (result: Result) => Promise<void> {
  const json = (result: Result): string => `${JSON.stringify(result)}\n`;
  const byExtension = new Map<string, (result: Result) => Text>([
    [show.extension, json],
    ['.json', json],
    ['.md', (result) => show.markdown(result)],
    ['.html', (result) => show.html(result)],
    ['.txt', (result) => show.terminal(result, { colour: false, width: 100 })],
  ]);
  const files = (flags.out ?? []).map((file) => {
    const render = byExtension.get(path.extname(file).toLowerCase());
    if (render) return { file, render };
    throw new InputError(
      'bad-option',
      `Foretrace cannot tell what to write to ${file}.`,
      `End its name in one of ${[...byExtension.keys()].join(', ')}.`,
    );
  });
  return async (result) => {
    process.stdout.write(
      await (flags.json ? json(result) : show.terminal(result, terminalOptions())),
    );
    for (const { file, render } of files) {
      writeWhole(file, await render(result));
      console.error(printable(`Saved ${file}`));
    }
  };
}
