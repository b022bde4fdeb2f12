import { orNothing } from '../../core/errors';
import { inEditor, recall, rememberIn, type Store } from '../../document/page/host';
import type { Presentation } from '../present';

type State = ReturnType<Store['getState']>;

/**
 * Keeps a page's state until its tab is closed, so the next student's tab starts empty. Where the
 * browser refuses storage, the tab's entry in its history serves.
 */
function tabStore(lesson: string): Store {
  const key = `foretrace ${lesson}`;
  return {
    getState: () =>
      (history.state as Record<string, State> | null)?.[key] ??
      orNothing(() => JSON.parse(sessionStorage.getItem(key) ?? 'null') as State),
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

/** Takes up the answers from before a reload, and keeps later ones. */
export function keepAnswers({ run, prediction }: Pick<Presentation, 'run' | 'prediction'>): void {
  // A page that was exported again, to open on another prediction, is another lesson.
  if (!inEditor) return rememberIn(tabStore(`${run.id} ${run.predictions[prediction]?.model}`));
  // An editor in a browser saves its own copy only every few seconds. That of a new panel is empty.
  const store = tabStore(run.id);
  if (recall('subject', null) !== run.id) store.setState({});
  rememberIn(store);
}
