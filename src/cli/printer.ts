import { InputError } from '../core/errors';
import { realPath, writeWhole } from '../host/files';
import { formFor, formsOf, jsonText, terminalText } from '../results/forms';
import type { Printable } from '../results/kind';
import type { OutputFlags } from './flags';
import { say } from './progress';

/** How to draw on standard output. `NO_COLOR` and `FORCE_COLOR` are obeyed. */
function terminalOptions(): { colour: boolean; width: number } {
  const { stdout, env } = process;
  const forced = env.FORCE_COLOR !== undefined && !['0', 'false'].includes(env.FORCE_COLOR);
  return { colour: stdout.isTTY ? stdout.hasColors() : forced, width: stdout.columns || 100 };
}

/**
 * Checks `--out` at once, so that a mistake costs no measurement, and gives what prints and saves.
 * `input` is a file that `--out` must not replace.
 */
export function printerOf<Result>(
  kind: Printable<Result>,
  flags: OutputFlags,
  input?: string,
): (result: Result) => Promise<void> {
  const forms = formsOf(kind);
  const files = (flags.out ?? []).map((file) => {
    if (input !== undefined && realPath(file) === realPath(input)) {
      throw new InputError(
        'already-exists',
        `--out would replace ${input}.`,
        'Choose another path.',
      );
    }
    const form = formFor(forms, file);
    if (form) return { file, form };
    throw new InputError(
      'bad-option',
      `Foretrace cannot tell what to write to ${file}.`,
      `End its name in one of ${forms.map(({ extension }) => extension).join(', ')}.`,
    );
  });
  return async (result) => {
    process.stdout.write(
      flags.json ? jsonText(kind, result) : await terminalText(kind, result, terminalOptions()),
    );
    // One form that the result cannot give costs no other.
    const saves = files.map(async ({ file, form }) => {
      writeWhole(file, await form.render(result));
      return file;
    });
    const ends = await Promise.allSettled(saves);
    for (const end of ends) if (end.status === 'fulfilled') say(`Saved ${end.value}`);
    await Promise.all(saves);
  };
}
