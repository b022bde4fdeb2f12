/** Tells a script from a library by what its top level calls, in any language. */
import type { FoundScript } from './language';

/** A call that is made as the file loads. */
export interface TopLevelCall {
  /** As written, such as `sys.stdout.write`. */
  callee: string;
  /** Its value is dropped. */
  isStatement: boolean;
  /** It calls a function that the file defines. */
  isOwn: boolean;
}

/** It talks to the user, reads the command line, or runs until it is stopped. */
const WORK =
  /^(p?print|(raw_)?input|pprint\.\w+|console\.(log|info|table|dir))$|\b(stdout|stdin)\.|\bstdin$|(^|\.)(parse_args|parseArgs|createInterface|mainloop|serve_forever)$/;
const STARTS = /(^|\.)(main|run|show|listen|savefig)$/;
/** A library calls such a function of its own to fill its tables. */
const PREPARES =
  /^(_|register|init|set_?up|install|patch|define|add|load|build|make|create|mixin)/i;

const EXPORTS = /^(__all__\b|export |(module\.)?exports\b)/m;

/** `guard` is the line of its test for being the main program. */
export function scriptOf(
  text: string,
  guard: number | undefined,
  calls: TopLevelCall[],
): FoundScript | null {
  if (guard !== undefined) return { line: guard, guarded: true };
  const [isCommand, exports] = [text.startsWith('#!'), EXPORTS.test(text)];
  const starts = ({ callee, isOwn }: TopLevelCall): boolean =>
    STARTS.test(callee) || (!exports && (isCommand || (isOwn && !PREPARES.test(callee))));
  const works = calls.some((call) => WORK.test(call.callee) || (call.isStatement && starts(call)));
  return works ? { line: 1, guarded: false } : null;
}
