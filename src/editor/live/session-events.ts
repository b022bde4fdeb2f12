/** Passes on each debug session's events to whoever is stepping it. It keeps none of them. */
import type { DebugProtocol } from '@vscode/debugprotocol';
import * as vscode from 'vscode';
import type { DebugLink } from '../../observe/dap/link';

const links = new Map<string, DebugLink>();

/** Undefined for a session that began before the extension did. */
export const linkTo = ({ id }: vscode.DebugSession): DebugLink | undefined => links.get(id);

function createDebugAdapterTracker(session: vscode.DebugSession): vscode.DebugAdapterTracker {
  const listeners = new Set<(event: DebugProtocol.Event) => void>();
  links.set(session.id, {
    request: async <Body>(command: string, args?: object) =>
      (await session.customRequest(command, args)) as Body,
    onEvent(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  });
  const tell = (message: DebugProtocol.Event): void => {
    if (message.type === 'event') [...listeners].forEach((listener) => listener(message));
  };
  const end = (): void => {
    tell({ seq: 0, type: 'event', event: 'terminated' });
    links.delete(session.id);
  };
  return { onDidSendMessage: tell, onWillStopSession: end, onExit: end };
}

/** The editor shows an adapter's events only to a tracker that was there when its session began. */
export const watchSessions = (): vscode.Disposable =>
  vscode.debug.registerDebugAdapterTrackerFactory('*', { createDebugAdapterTracker });
