import type { Command } from 'commander';
import { cancelSignal } from '../exit';
import { limitsOf, runtimesOf, withRuntimeFlags, type RuntimeFlags } from '../flags';

export function register(program: Command): void {
  const command = program
    .command('mcp')
    .description('serve measuring and comparing to a coding agent, as an MCP server on stdio');
  withRuntimeFlags(command).action(async (flags: RuntimeFlags) => {
    const { serveMcp } = await import('../../agents/mcp');
    const defaults = { runtimes: runtimesOf(flags), limits: limitsOf(flags) };
    await serveMcp(defaults, cancelSignal());
  });
}
