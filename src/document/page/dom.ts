/** Builds elements. A string is always text: nothing here can parse markup. */
import { printable } from '../../core/printable';
import type { Mark, Prose } from '../words';

export type Child = Node | string | number | null | undefined | false | readonly Child[];

export interface Attributes {
  /** Names an element across redraws, so that it keeps its focus and its scroll. */
  key?: string;
  /** Set through the object model, since the page's policy forbids style attributes. */
  style?: Record<string, string>;
  on?: { [Name in keyof HTMLElementEventMap]?: (event: HTMLElementEventMap[Name]) => void };
  [attribute: string]: unknown;
}

export function append(parent: ParentNode, child: Child): void {
  if (child === null || child === undefined || child === false) return;
  if (typeof child !== 'object') parent.append(printable(String(child)));
  else if (child instanceof Node) parent.append(child);
  else for (const each of child) append(parent, each);
}

/** `h('p', { class: 'muted' }, 'text', child)`. A false or absent attribute is left out. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes | null = null,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  const { key, style = {}, on = {}, ...rest } = attributes ?? {};
  if (key !== undefined) element.dataset.key = key;
  for (const [name, value] of Object.entries(style)) element.style.setProperty(name, value);
  for (const [name, listener] of Object.entries(on))
    element.addEventListener(name, listener as EventListener);
  for (const [name, value] of Object.entries(rest)) {
    if (value === true) element.setAttribute(name, '');
    else if (typeof value === 'string' || typeof value === 'number')
      element.setAttribute(name, printable(String(value)));
  }
  append(element, children);
  return element;
}

export const classes = (...names: (string | false | null | undefined)[]): string =>
  names.filter(Boolean).join(' ');

/** A number keeps its unit on its own line. */
export const unbroken = (text: string): string =>
  text.replace(/(?<=\d) (?=(?:[mµn]?s|[kMG]?B)\b)/g, '\u00a0');

/** Text for screen readers alone. */
export const spoken = (text: string): HTMLElement => h('span', { class: 'spoken' }, text);

export const glyph = ({ glyph, tone }: Pick<Mark, 'glyph' | 'tone'>): HTMLElement =>
  h('span', { class: `glyph ${tone}`, 'aria-hidden': 'true' }, glyph);

export const badge = (mark: Mark): HTMLElement =>
  h(
    'span',
    { class: `badge ${mark.tone}` },
    h('span', { class: 'glyph' }, mark.glyph),
    ' ',
    mark.text,
    mark.note && h('small', null, ` (${mark.note})`),
  );

export const prose = (runs: Prose): Child =>
  runs.map(({ text, code }) => (code ? h('code', null, text) : text));

/** A bar that fills `share` of its track. The figure beside it is what gets read aloud. */
export const meter = (share: number): HTMLElement =>
  h(
    'span',
    { class: 'meter', 'aria-hidden': 'true' },
    h('span', { style: { width: `${share * 100}%` } }),
  );

export function section(id: string, title: Child, ...children: Child[]): HTMLElement {
  return h(
    'section',
    { id, 'aria-labelledby': `${id}-title` },
    h('h2', { id: `${id}-title` }, title),
    children,
  );
}

/** A named box that the keyboard can reach, so as to scroll it. */
export const region = (
  key: string,
  label: string,
  names: string,
  ...children: Child[]
): HTMLElement =>
  h('div', { key, class: names, tabindex: 0, role: 'group', 'aria-label': label }, children);

export const scroller = (key: string, label: string, ...children: Child[]): HTMLElement =>
  region(key, label, 'scroller', children);

export const textBlock = (key: string, label: string, text: string): HTMLElement =>
  scroller(key, label, h('pre', null, text.replaceAll('\r\n', '\n')));

export const tr = (...cells: Child[]): HTMLElement => h('tr', null, cells);

/** `head` is the cells of the first row. */
export const headedTable = (attributes: Attributes, head: Child, rows: Child): HTMLElement =>
  h('table', attributes, h('thead', null, tr(head)), h('tbody', null, rows));

export const figuresTable = (head: Child, rows: Child): HTMLElement =>
  headedTable({ class: 'figures' }, head, rows);

/** Stands for rows that are folded away. `opener` has its button's attributes. */
export const foldRow = (colspan: number, opener: Attributes, label: string): HTMLElement =>
  h('tr', { class: 'fold' }, h('td', { colspan }, h('button', opener, label)));

export function button(
  key: string,
  label: Child,
  click: () => void,
  { primary = false, off = false } = {},
): HTMLElement {
  // Not `disabled`, which would drop the focus when, say, the last step is undone.
  const state = {
    key,
    class: classes('button', primary && 'primary'),
    'aria-disabled': off && 'true',
  };
  return h('button', { ...state, on: { click: () => off || click() } }, label);
}

export function select<Value>(
  attributes: Attributes,
  options: readonly (readonly [Value, Child])[],
  chosen: Value,
  pick: (value: Value) => void,
): HTMLElement {
  const items = options.map(([value, text]) =>
    h('option', { value, selected: value === chosen }, text),
  );
  const change = (): void => pick(options[box.selectedIndex]![0]);
  const box = h('select', { ...attributes, on: { change } }, items);
  return box;
}

export const actions = (...buttons: Child[]): HTMLElement =>
  h('div', { class: 'actions' }, buttons);

export const sideBySide = (...cards: Child[]): HTMLElement => h('div', { class: 'cards' }, cards);

/** A paragraph that matters less. */
export const remark = (...text: Child[]): HTMLElement => h('p', { class: 'muted' }, text);

/** Makes the buttons inside one tab stop, with the arrow keys, Home and End to move among them. */
export function roving<Box extends HTMLElement>(box: Box, selector = 'button'): Box {
  const items = (): HTMLElement[] => [...box.querySelectorAll<HTMLElement>(selector)];
  const stopAt = (stop: EventTarget | null | undefined): void => {
    for (const item of items()) item.tabIndex = item === stop ? 0 : -1;
  };
  stopAt(items().find((item) => item.matches('[aria-selected=true], [data-start]')) ?? items()[0]);
  box.addEventListener('focusin', ({ target }) => {
    if (target instanceof HTMLElement && target.matches(selector)) stopAt(target);
  });
  box.addEventListener('keydown', (event) => {
    const all = items();
    const at = all.indexOf(event.target as HTMLElement);
    const across = box.role === 'tablist' ? { ArrowLeft: at - 1, ArrowRight: at + 1 } : {};
    const moves: Record<string, number | undefined> = {
      ArrowUp: at - 1,
      ArrowDown: at + 1,
      Home: 0,
      End: all.length - 1,
      ...across,
    };
    const to = moves[event.key];
    if (at < 0 || to === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    all[to]?.focus();
  });
  return box;
}
