import { orNothing } from '../../core/errors';
import type { Store } from '../../document/page/host';

type State = ReturnType<Store['getState']>;

/**
 * Keeps a page's state until its tab is closed, so the next student's tab starts empty. Where the
 * browser refuses storage, the tab's entry in its history serves.
 */
export function tabStore(lesson: string): Store {
  const key = `foretrace ${lesson}`;
  return {
    getState: () =>
      (history.state as Record<string, State> | null)?.[key] ??
      orNothing(() => JSON.parse(sessionStorage.getItem(key) ?? '{}') as State),
    setState(state) {
      try {
        sessionStorage.setItem(key, JSON.stringify(state));
        if (history.state !== null) history.replaceState(null, '');
      } catch {
        orNothing(() => history.replaceState({ [key]: state }, ''));
      }
    },
  };
}
