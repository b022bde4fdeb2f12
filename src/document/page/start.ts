/** Draws a page from its embedded view, and again whenever the host posts `{ type: 'view', view }`. */
import { append, h, type Child } from './dom';
import { onMessage, post, recall, remember } from './host';
import './theme.css';

/** A piece of a page. It is drawn again only when `data`, as JSON, has changed. */
export interface Part {
  key: string;
  data: unknown;
  draw: () => Child;
}

export const part = (key: string, data: unknown, draw: () => Child): Part => ({ key, data, draw });

const drawn = new Map<string, { json: string; element: HTMLElement }>();
let drawPage = (): void => {};

/** Call it after a change to something that the parts' data depends on. */
export const redraw = (): void => drawPage();

export const byKey = (key: string, within: ParentNode = document): HTMLElement | null =>
  within.querySelector(`[data-key="${CSS.escape(key)}"]`);

/** Swaps a box's content; whatever has the same key afterwards keeps its focus and scroll. */
export function refill(box: HTMLElement, content: Child): void {
  const active = document.activeElement;
  const focused =
    active instanceof HTMLElement && box.contains(active) ? active.dataset.key : undefined;
  const scrolled = [...box.querySelectorAll<HTMLElement>('.scroller[data-key]')].map(
    ({ dataset, scrollTop, scrollLeft }) => ({
      key: dataset.key!,
      top: scrollTop,
      left: scrollLeft,
    }),
  );
  const fresh = document.createDocumentFragment();
  append(fresh, content);
  box.replaceChildren(fresh);
  for (const { key, top, left } of scrolled) byKey(key, box)?.scrollTo({ top, left });
  if (focused !== undefined) byKey(focused, box)?.focus({ preventScroll: true });
}

function drawParts(page: HTMLElement, partsNow: () => readonly Part[]): void {
  // The reader's place is the first part that is well in sight, whatever grows above it.
  const anchor = [...page.children].find(
    (element) => element.getBoundingClientRect().bottom > window.innerHeight / 5,
  );
  const before = anchor?.getBoundingClientRect().top ?? 0;
  const atTop = window.scrollY === 0;
  const parts = partsNow();
  for (const [key, { element }] of drawn) {
    if (parts.some((each) => each.key === key)) continue;
    element.remove();
    drawn.delete(key);
  }
  for (const [index, { key, data, draw }] of parts.entries()) {
    const json = JSON.stringify(data) ?? '';
    const old = drawn.get(key);
    const element = old?.element ?? h('div', { class: 'part' });
    if (page.children[index] !== element) page.insertBefore(element, page.children[index] ?? null);
    if (old?.json !== json) refill(element, draw());
    drawn.set(key, { json, element });
  }
  if (!atTop && window.scrollY > 0 && anchor?.isConnected)
    window.scrollBy(0, anchor.getBoundingClientRect().top - before);
}

export function startPage<View>(partsOf: (view: View) => Part[]): void {
  const page = document.getElementById('page')!;
  let view = JSON.parse(document.getElementById('view')!.textContent) as View;
  page.replaceChildren();
  drawPage = () => drawParts(page, () => partsOf(view));
  drawPage();
  window.scrollTo(0, recall('scroll', window.scrollY));
  window.addEventListener('scrollend', () => remember('scroll', window.scrollY));
  onMessage<{ type: string; view: View }>((message) => {
    if (message.type !== 'view') return;
    view = message.view;
    drawPage();
  });
  post({ type: 'ready' });
}

/** A `<details>` that remembers whether it is open, and draws its content only once it is. */
export function disclosure(
  key: string,
  title: Child,
  content: () => Child,
  open = false,
): HTMLDetailsElement {
  const body = h('div');
  const details = h(
    'details',
    { open: recall(`open ${key}`, open) },
    h('summary', { key }, title),
    body,
  );
  const fill = (): void => {
    if (details.open && !body.hasChildNodes()) append(body, content());
  };
  details.addEventListener('toggle', () => {
    remember(`open ${key}`, details.open);
    fill();
  });
  fill();
  return details;
}

/** One element for the page's whole life, since a live region that is replaced is not read out. */
const status = h('p', { class: 'status', role: 'status' });

/** A line on what is still going on. */
export function statusPart(text: string | null): Part {
  if (status.textContent !== (text ?? '')) refill(status, text);
  return part('status', null, () => status);
}
