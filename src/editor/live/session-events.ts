/** Passes on each debug session's events to whoever is stepping it, and notes how it began. */
import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import * as vscode from 'vscode';
import type { DebugLink, Stopped } from '../../observe/dap/link';
import type { ExceptionStops } from '../../observe/dap/paused/exceptions';

export interface Watched {
  link: DebugLink;
  exceptions: ExceptionStops;
  /** The thread that stopped last, while it stays paused. The editor focuses its frame only later. */
  pausedThread?: number;
  /** When its program last started, and the saved text of each file that was open then. */
  started: { at: number; texts: Map<string, string> };
}

const RESUMES = /^(continue|next|step\w+|reverseContinue|restart\w*|goto)$/;
const watched = new Map<string, Watched>();

/** Undefined for a session that began before the extension did. */
export const watchedSession = ({ id }: vscode.DebugSession): Watched | undefined => watched.get(id);

function startingNow(): Watched['started'] {
  const saved = vscode.workspace.textDocuments.filter(
    ({ uri, isDirty }) => uri.scheme === 'file' && !isDirty,
  );
  return { at: Date.now(), texts: new Map(saved.map((one) => [one.fileName, one.getText()])) };
}

function createDebugAdapterTracker(session: vscode.DebugSession): vscode.DebugAdapterTracker {
  const listeners = new Set<(event: Dap.Event) => void>();
  const link: DebugLink = {
    request: async <Body>(command: string, args?: object) =>
      (await session.customRequest(command, args)) as Body,
    onEvent(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
  const own: Watched = {
    link,
    exceptions: { offered: [], chosen: { filters: [] } },
    started: startingNow(),
  };
  watched.set(session.id, own);
  const tell = (event: Dap.Event): void => [...listeners].forEach((listener) => listener(event));
  const end = (): void => {
    tell({ seq: 0, type: 'event', event: 'terminated' });
    watched.delete(session.id);
  };
  return {
    onWillReceiveMessage({ command, arguments: args }: Dap.Request) {
      if (RESUMES.test(command)) own.pausedThread = undefined;
      if (command === 'restart') own.started = startingNow();
      if (command === 'setExceptionBreakpoints')
        own.exceptions.chosen = args as Dap.SetExceptionBreakpointsArguments;
    },
    onDidSendMessage(message: Dap.Event & Dap.InitializeResponse) {
      if (message.event === 'continued') own.pausedThread = undefined;
      if (message.event === 'stopped') own.pausedThread = (message.body as Stopped).threadId;
      if (message.type === 'event') tell(message);
      else if (message.command === 'initialize') {
        const { exceptionBreakpointFilters = [] } = (message.body ?? {}) as Dap.Capabilities;
        own.exceptions.offered = exceptionBreakpointFilters.map(({ filter }) => filter);
      }
    },
    onWillStopSession: end,
    onExit: end,
  };
}

/** The editor shows an adapter's events only to a tracker that was there when its session began. */
export const watchSessions = (): vscode.Disposable =>
  vscode.debug.registerDebugAdapterTrackerFactory('*', { createDebugAdapterTracker });
