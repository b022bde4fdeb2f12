import * as vscode from 'vscode';
import * as api from '../api';

/** Another extension's call must not get around Restricted Mode. */
function whenTrusted<Args extends unknown[], Result>(
  run: (...args: Args) => Promise<Result>,
): (...args: Args) => Promise<Result> {
  return (...args) => {
    if (vscode.workspace.isTrusted) return run(...args);
    const problem = 'Foretrace runs no code in a workspace that is not trusted.';
    return Promise.reject(new api.InputError('not-ready', problem, 'Trust the workspace first.'));
  };
}

/** What other extensions get as Foretrace's `exports`. */
export const EXPORTS: typeof api = {
  ...api,
  check: whenTrusted(api.check),
  findCalls: whenTrusted(api.findCalls),
  enlarge: whenTrusted(api.enlarge),
  review: whenTrusted(api.review),
  reviewChanges: whenTrusted(api.reviewChanges),
  optimize: whenTrusted(api.optimize),
  cliff: whenTrusted(api.cliff),
  shake: whenTrusted(api.shake),
  record: whenTrusted(api.record),
  bench: whenTrusted(api.bench),
};
