/** Offers the imports that a pasted file assumes, and remembers a yes until the window closes. */
import * as vscode from 'vscode';
import type { Offer } from '../core/errors';
import { realPath } from '../host/files';
import { withoutLinks } from './plain-text';

/** Does again what failed, with this code to run before the file is imported. */
export type Again = (prepare: string) => Promise<void>;

const accepted = new Map<string, string>();

export const acceptedImports = (file: string): string | undefined => accepted.get(realPath(file));

export async function offerImports(problem: string, offer: Offer, again?: Again): Promise<void> {
  const choice = await vscode.window.showWarningMessage(
    withoutLinks(`${problem} Foretrace can supply what is missing. Your file is not changed.`),
    again ? 'Supply it and run' : 'Supply it from now on',
  );
  if (choice === undefined) return;
  accepted.set(offer.file, offer.prepare);
  await again?.(offer.prepare);
}
