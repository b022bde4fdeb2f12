/** The calls that somebody wrote, made ready to run. */
import { dedented } from '../../core/format';
import { withPlainLineEndings } from '../../host/files';
import type { FoundFunction, Syntax } from '../../languages/language';
import type { Input } from '../format';

/** With common indentation and a closing semicolon removed, so that more can be put around it. */
export const tidy = ({ setup = '', call }: { setup?: string; call: string }): Input => ({
  setup: dedented(withPlainLineEndings(setup)),
  call: withPlainLineEndings(call).trim().replace(/;$/, ''),
});

/** A doctest's set-up is all that stands above it, less the examples that need none. */
export function examplesOf({ examples }: FoundFunction, { inputs }: Syntax): Input[] {
  const alone = new Set<string>();
  return examples.map(tidy).map(({ setup, call }) => {
    const assigned = inputs.findAssigned(setup);
    const own = setup
      .split('\n')
      .filter((line) => !alone.has(line))
      .join('\n');
    if (!inputs.findNames(call).some((name) => assigned.includes(name))) alone.add(call);
    return { setup: own, call };
  });
}
