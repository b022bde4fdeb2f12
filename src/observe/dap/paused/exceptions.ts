import type { DebugProtocol } from '@vscode/debugprotocol';
import { within, type DebugLink } from '../link';

/** The filters that a debugger has for exceptions, and what the user last chose. */
export interface ExceptionStops {
  offered: string[];
  chosen: DebugProtocol.SetExceptionBreakpointsArguments;
}

const UNCAUGHT = 'uncaught';
const PATIENCE_SECONDS = 10;

/** While `work` goes on, an exception that would end the program pauses it instead. */
export async function pausingAtUncaught<Result>(
  link: DebugLink,
  { offered, chosen }: ExceptionStops,
  work: () => Promise<Result>,
): Promise<Result> {
  const { filters, filterOptions = [] } = chosen;
  const isOn = [...filters, ...filterOptions.map(({ filterId }) => filterId)].includes(UNCAUGHT);
  if (isOn || !offered.includes(UNCAUGHT)) return work();
  const choose = (args: object): Promise<unknown> =>
    within(
      PATIENCE_SECONDS,
      link.request('setExceptionBreakpoints', args).catch(() => undefined),
    );
  await choose({ ...chosen, filters: [...filters, UNCAUGHT] });
  return work().finally(() => choose(chosen));
}
