/** Whom a run asks when it is made again. */
import path from 'node:path';
import * as vscode from 'vscode';
import { orNothing } from '../../core/errors';
import { abbreviate } from '../../core/format';
import type { Shown } from '../current-run';
import { nameOf, type ModelChoice } from '../models/choice';
import { chosenModels, isChatWindow } from '../models/chosen';
import { checkOptions } from '../settings';

/** The chosen models that there is a question for. */
export const modelsFor = (file: string): ModelChoice[] =>
  checkOptions(vscode.Uri.file(file)).only.includes('trace') ? chosenModels() : [];

/**
 * The chosen models, if a model was asked about the run or has been chosen since. A run whose
 * answers were all pasted or a person's sends nothing, so at most the chat window is asked.
 */
export function modelsAgain({ run, wantsModels }: Shown): ModelChoice[] {
  const origins = run.predictions.map(({ origin }) => origin);
  if (origins.length === 0 && !wantsModels) return [];
  const chosen = modelsFor(path.join(run.target.root, run.target.file));
  const onlyByHand =
    origins.length > 0 && origins.every((origin) => origin === 'supplied' || origin === 'person');
  return onlyByHand ? chosen.filter(isChatWindow) : chosen;
}

/** `with gpt-5 +1`, which continues "Run again". */
export function withWhom(shown: Shown): string {
  // The command says what is wrong with a setting.
  const [first, ...others] = orNothing(() => modelsAgain(shown)) ?? [];
  if (!first) return 'with no model';
  return `with ${abbreviate(nameOf(first), 24)}${others.length > 0 ? ` +${others.length}` : ''}`;
}
