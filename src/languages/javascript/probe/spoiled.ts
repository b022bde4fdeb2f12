import { types } from 'node:util';
import { NeverSettles, ProcessExit, type Ending } from './attempt';
import { withOwnBuiltins } from './builtins';
import type { Channel } from './channel';
import { ADDED_NAME } from './compile/job';
import { describeThrown } from './values/describe';
import { classOf, dataOf } from './values/shape';

/** Whether V8 raised it in a frame of the probe's. Running out of stack can happen in any. */
function raisedInProbe(error: unknown): boolean {
  if (!types.isNativeError(error) || error instanceof ProcessExit || error instanceof NeverSettles)
    return false;
  if (!/^(Type|Reference)Error$/.test(classOf(error)) || dataOf(error, 'code') !== undefined)
    return false;
  // A runner's verdict is rebuilt in the probe, with a name of its own.
  if (Object.hasOwn(error, 'name')) return false;
  const own: { get?: () => unknown; value?: unknown } =
    Object.getOwnPropertyDescriptor(error, 'stack') ?? {};
  const { get, value } = own;
  const isBuiltIn = get && Function.prototype.toString.call(get).endsWith('{ [native code] }');
  const stack: unknown = isBuiltIn ? get.call(error) : value;
  const innermost = typeof stack === 'string' ? /^ {4}at .*/m.exec(stack)?.[0] : undefined;
  return innermost?.includes(__dirname) ?? false;
}

function causeOf(error: unknown): string | null {
  if (ADDED_NAME.test(describeThrown(error).message))
    return 'the error names code that Foretrace added';
  return raisedInProbe(error) ? "the error was raised in Foretrace's own code" : null;
}

/** Says so if the call ended in an error of the probe's making. */
export function reportIfSpoiled(channel: Channel, ending: Ending): void {
  const reason = ending.kind === 'raised' && withOwnBuiltins(() => causeOf(ending.error));
  if (reason) channel.send({ type: 'spoiled', reason });
}
