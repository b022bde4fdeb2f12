/** The editor around the page, if there is one, and what the page remembers of the reader's choices. */

/** Where the reader's choices outlive a reload. */
export interface Store {
  getState(): Record<string, unknown> | undefined;
  setState(state: Record<string, unknown>): void;
}

interface WebviewApi extends Store {
  postMessage(message: unknown): void;
}

declare const acquireVsCodeApi: (() => WebviewApi) | undefined;

const editor = typeof acquireVsCodeApi === 'function' ? acquireVsCodeApi() : undefined;
const state = new Map<string, unknown>();
const stores: Store[] = [];

/** Takes up the choices that a store holds, if it has any, and keeps later ones there too. */
export function rememberIn(store: Store): void {
  stores.push(store);
  const kept = store.getState();
  if (kept) state.clear();
  for (const [key, value] of Object.entries(kept ?? {})) state.set(key, value);
}

if (editor) rememberIn(editor);

export const inEditor = editor !== undefined;

export function post<Message extends { type: string }>(message: Message): void {
  editor?.postMessage(message);
}

/** Only the editor may send messages: a saved file takes none from a page that frames it. */
export function onMessage<Message extends { type: string }>(
  listener: (message: Message) => void,
): void {
  if (!inEditor) return;
  window.addEventListener('message', ({ data }: MessageEvent<Message | null>) => {
    if (typeof data?.type === 'string') listener(data);
  });
}

export const recall = <Value>(key: string, otherwise: Value): Value =>
  state.has(key) ? (state.get(key) as Value) : otherwise;

/** Kept across redraws, and while the editor has the page hidden. `value` must be JSON. */
export function remember(key: string, value: unknown): void {
  state.set(key, value);
  for (const store of stores) store.setState(Object.fromEntries(state));
}

/** Drops all choices, and stays with the same subject. */
export function forgetChoices(): void {
  const subject = recall('subject', null);
  state.clear();
  remember('subject', subject);
}

/** Drops all choices if they were made about something else, such as another run. */
export function rememberFor(subject: string): boolean {
  if (recall('subject', null) === subject) return false;
  state.clear();
  remember('subject', subject);
  return true;
}
