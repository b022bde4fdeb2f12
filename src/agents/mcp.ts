import path from 'node:path';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { version } from '../../package.json';
import { InputError, messageOf } from '../core/errors';
import type { PassLimits } from '../core/limits';
import type { ProjectOptions, TargetSpec } from '../languages/target';
import { bounded } from './tool';
import { TOOLS } from './tools';

/** Serves on stdio until the client leaves or the signal aborts, and then stops what is running. */
export async function serveMcp(
  project: ProjectOptions,
  limits: PassLimits,
  signal: AbortSignal,
): Promise<void> {
  const server = new McpServer({ name: 'foretrace', title: 'Foretrace', version });
  // The tools run the project's code, which can do anything, so a client should ask its user.
  const annotations = { readOnlyHint: false, destructiveHint: true, openWorldHint: true };
  const locate = (file: string): Promise<TargetSpec> =>
    Promise.resolve({ ...project, file: path.resolve(file) });

  for (const tool of TOOLS) {
    const { title, description, input: inputSchema } = tool;
    const config = { title, description, inputSchema, annotations };
    server.registerTool(tool.name, config, async (input, request) => {
      const progressToken = request._meta?.progressToken;
      let progress = 0;
      const onProgress = (message: string): void => {
        if (progressToken === undefined) return;
        const params = { progressToken, progress: ++progress, message };
        // A client that has left needs no progress.
        request.sendNotification({ method: 'notifications/progress', params }).catch(() => {});
      };
      try {
        const text = await tool.run(input, {
          signal: request.signal,
          onProgress,
          locate,
          limits,
        });
        return { content: [{ type: 'text', text }] };
      } catch (error) {
        const lead = error instanceof InputError ? '' : 'Foretrace itself failed: ';
        return {
          isError: true,
          content: [{ type: 'text', text: bounded(lead + messageOf(error)) }],
        };
      }
    });
  }

  const over = new Promise((resolve) => {
    process.stdin.once('end', resolve);
    signal.addEventListener('abort', resolve);
  });
  await server.connect(new StdioServerTransport());
  if (process.stdin.isTTY) console.error('Waiting for an MCP client on standard input.');
  await over;
  // This aborts each request's signal, which ends its processes.
  await server.close();
}
