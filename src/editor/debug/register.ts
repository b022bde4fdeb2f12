import * as vscode from 'vscode';
import { GHOST_EVENT, type Ghost } from '../../debug/protocol';
import type { EditorContext } from '../context';
import { ghostMarker } from './ghost';

const TYPE = 'foretrace';

export function registerDebugger(context: EditorContext): void {
  const starting = () => import('./start');
  let marker: ReturnType<typeof ghostMarker> | undefined;
  const mark = (ghost?: Ghost): void => (marker ??= ghostMarker(context))(ghost);
  context.own(
    vscode.debug.registerDebugConfigurationProvider(TYPE, {
      resolveDebugConfiguration: (_, given) =>
        context.work.guard(async () => (await starting()).withCall(context, given)),
      resolveDebugConfigurationWithSubstitutedVariables: (folder, given) =>
        context.work.guard(async () => (await starting()).readyToLaunch(context, folder, given)),
    }),
    vscode.debug.registerDebugAdapterDescriptorFactory(TYPE, {
      createDebugAdapterDescriptor: async ({ configuration }) =>
        (await import('./adapter')).inlineAdapter(context, configuration),
    }),
    vscode.debug.onDidReceiveDebugSessionCustomEvent(({ session, event, body }) => {
      if (session.type === TYPE && event === GHOST_EVENT) mark(body as Ghost);
    }),
    vscode.debug.onDidTerminateDebugSession(({ type }) => type === TYPE && mark()),
  );
}
