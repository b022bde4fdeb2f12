/** The page of a document. A feature's NAME.page.ts calls `startDocument` with its widgets. */
import { blocksFor, type Action, type Block, type Doc, type Tab } from '../blocks';
import type { HostMessage, PageMessage } from '../messages';
import { drawBlock, drawInline, type Drawing, type Widgets } from './blocks';
import { badge, button, h, remark, roving, type Attributes, type Child } from './dom';
import { codeFinder } from './highlight';
import { inEditor, onMessage, post, recall, remember, rememberFor } from './host';
import { part, redraw, startPage, statusPart, type Part } from './start';
import './document.css';

/** The tab that is in front, if the document has tabs. */
let front: number | null = null;
/** A page that holds a document among other things does not tell the editor of its tabs. */
let onSelect = (_tab: number): void => {};

/** Brings a tab to the front, and says whether it was not there already. */
function selectTab(tab: number): boolean {
  if (recall('tab', 0) === tab) return false;
  remember('tab', tab);
  redraw();
  return true;
}

export const act = (id: string, item?: number): void =>
  post<PageMessage>({ type: 'action', id, tab: front, ...(item !== undefined && { item }) });

/** Outside the editor there is nobody to act, so there are no buttons. */
export function actionButtons(actions: readonly Action[]): Child {
  return (inEditor ? actions : []).map(({ id, label, primary }) =>
    button(`action ${id}`, label, () => act(id), { primary }),
  );
}

/** Actions that are tucked away behind one button. */
export function actionMenu(label: string, actions: readonly Action[]): Child {
  if (!inEditor || actions.length === 0) return null;
  const opener = h('summary', { key: `menu ${label}`, class: 'button' }, label);
  const close = (): void => {
    menu.open = false;
    opener.focus();
  };
  const on: Attributes['on'] = {
    keydown: ({ key }) => key === 'Escape' && close(),
    focusout: ({ relatedTarget }) =>
      menu.contains(relatedTarget as Node | null) || (menu.open = false),
  };
  const items = roving(h('div', { on: { click: close } }, actionButtons(actions)));
  const menu = h('details', { class: 'menu', on }, opener, items);
  return menu;
}

function header({ title, facts, headline, actions = [] }: Doc, drawing: Drawing): Child {
  const line = facts
    .filter(Boolean)
    .map((fact, index) => [
      index > 0 && ' · ',
      h('span', { class: 'fact' }, drawInline(fact, drawing)),
    ]);
  return [
    h(
      'header',
      null,
      h(
        'div',
        null,
        h('h1', null, drawInline(title, drawing, true)),
        line.length > 0 && remark(line),
      ),
      h('div', { class: 'actions toolbar' }, actionButtons(actions)),
    ),
    headline &&
      h(
        'div',
        { class: `headline notice ${headline.mark.tone}` },
        h('p', null, badge(headline.mark), ' ', h('span', { class: 'detail' }, headline.text)),
        headline.more.map((more) => h('p', null, drawInline(more, drawing))),
      ),
  ];
}

/** The tabs, and a heading for what follows them. A single tab is only that heading. */
function tabList(title: string, tabs: Omit<Tab, 'blocks'>[], chosen: number): Child {
  const name = ({ label, summary }: (typeof tabs)[number]): Child => [
    h('strong', null, label),
    ' ',
    h('span', { class: 'muted' }, summary),
  ];
  const buttons = tabs.map((each, tab) => {
    const choose = (): unknown => selectTab(tab) && onSelect(tab);
    const state = { key: `tab ${tab}`, role: 'tab', 'aria-selected': String(tab === chosen) };
    return h('button', { ...state, on: { click: choose, focus: choose } }, name(each));
  });
  const several = tabs.length > 1;
  return [
    several && roving(h('div', { class: 'tabs', role: 'tablist', 'aria-label': title }, buttons)),
    h('h2', { class: several ? 'spoken' : 'tab' }, tabs[chosen]!.label),
  ];
}

/** A document below its header: a part for each block, so that an update redraws only what changed. */
export function bodyParts<Data>(
  doc: Pick<Doc, 'id' | 'blocks' | 'sources'>,
  widgets: Widgets<Data>,
): Part[] {
  const drawing = { widgets, codeOf: codeFinder(doc.sources ?? []) };
  const seen = new Map<string, number>();
  const partsOf = (block: Block): Part[] => {
    if (block.kind === 'tabs') {
      const chosen = (front = Math.max(0, Math.min(recall('tab', 0), block.tabs.length - 1)));
      const heads = block.tabs.map(({ label, summary }) => ({ label, summary }));
      return [
        part('tabs', [heads, chosen], () => tabList(block.title, heads, chosen)),
        ...block.tabs[chosen]!.blocks.flatMap(partsOf),
      ];
    }
    const name = 'id' in block ? block.id : 'name' in block ? block.name : block.kind;
    seen.set(name, (seen.get(name) ?? 0) + 1);
    return [part(`${name} ${seen.get(name)}`, [doc.id, block], () => drawBlock(block, drawing))];
  };
  front = null;
  return blocksFor('page', doc.blocks).flatMap(partsOf);
}

export function documentParts<Data>(doc: Doc, widgets: Widgets<Data>): Part[] {
  const { title, facts, headline, actions, status = null } = doc;
  return [
    part('header', [title, facts, headline, actions], () =>
      header(doc, { widgets, codeOf: codeFinder(doc.sources ?? []) }),
    ),
    statusPart(status),
    ...bodyParts(doc, widgets),
  ];
}

export function startDocument<Data>(widgets: Widgets<Data>): void {
  onSelect = (tab) => post<PageMessage>({ type: 'select', tab });
  onMessage<HostMessage>((message) => message.type === 'select' && selectTab(message.tab));
  startPage<Doc>((doc) => {
    if (rememberFor(doc.id)) window.scrollTo(0, 0);
    return documentParts(doc, widgets);
  });
}
