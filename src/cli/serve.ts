/** The commands that serve a protocol on stdio. */
import { cancelSignal } from './exit';
import { limitsOf, projectOptionsOf, type MeasureFlags, type RuntimeFlags } from './flags';

/** Serves one session, until the client disconnects or closes the pipe. */
export async function dap(
  flags: RuntimeFlags & Pick<MeasureFlags, 'ask' | 'scope'>,
): Promise<void> {
  const { launchFromDisk } = await import('../debug/launch');
  const { ReplaySession } = await import('../debug/session');
  const { ask, scope } = flags;
  const options = { ...limitsOf(flags), ask, scope, ...projectOptionsOf(flags) };
  const session = new ReplaySession((attributes, task) =>
    launchFromDisk(attributes, { ...options, ...task }),
  );
  cancelSignal().addEventListener('abort', () => session.shutdown());
  process.stdin.once('end', () => session.shutdown());
  session.start(process.stdin, process.stdout);
  await session.closed;
  process.stdin.destroy();
}

export async function mcp(flags: RuntimeFlags): Promise<void> {
  const { serveMcp } = await import('../agents/mcp');
  await serveMcp(projectOptionsOf(flags), limitsOf(flags), cancelSignal());
}
