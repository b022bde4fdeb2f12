import { launchFromDisk } from '../debug/launch';
import { ReplaySession } from '../debug/session';
import { cancelSignal } from './exit';
import { limitsOf, runtimesOf, type MeasureFlags, type RuntimeFlags } from './flags';

export type DapFlags = RuntimeFlags & Pick<MeasureFlags, 'ask' | 'scope'>;

/** Serves one session, until the client disconnects or closes the pipe. */
export async function serveDap(flags: DapFlags): Promise<void> {
  const { ask, scope } = flags;
  const options = { ...limitsOf(flags), ask, scope, runtimes: runtimesOf(flags) };
  const session = new ReplaySession((attributes, task) =>
    launchFromDisk(attributes, { ...options, ...task }),
  );
  cancelSignal().addEventListener('abort', () => session.shutdown());
  process.stdin.once('end', () => session.shutdown());
  session.start(process.stdin, process.stdout);
  await session.closed;
  process.stdin.destroy();
}
