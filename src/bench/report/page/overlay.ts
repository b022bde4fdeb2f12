/** One case's own report, in place of the benchmark's, unpacked from the page when it is opened. */
import { button, h } from '../../../document/page/dom';
import { inEditor, post, recall, remember } from '../../../document/page/host';
import { RUN_WIDGETS } from '../../../check/report/page/widgets';
import { documentParts } from '../../../document/page/document';
import { byKey, part, redraw, type Part } from '../../../document/page/start';
import type { Doc } from '../../../document/blocks';
import type { BenchMessage } from '../messages';
import type { BenchDoc, Pack } from '../view';
import { VARIANTS } from '../words';

let unpacked: { index: number; view: Doc | null } | undefined;
let leftAt = 0;

async function unpack(pack: string, index: number): Promise<Doc> {
  const packed = atob(pack);
  const stream = new Blob([Uint8Array.from(packed, (char) => char.charCodeAt(0))]).stream();
  const plain = new Response(stream.pipeThrough(new DecompressionStream('gzip')));
  const { texts, views } = (await plain.json()) as Pack;
  const view = views[index]!;
  return {
    ...view,
    sources: view.sources?.map(({ file, text }) => ({ file, text: texts[Number(text)]! })),
  };
}

function show(index: number | null): void {
  const before = recall<number | null>('case', null);
  if (before === null) leftAt = window.scrollY;
  remember('case', index);
  redraw();
  window.scrollTo(0, index === null ? leftAt : 0);
  byKey(index === null ? `case ${before}` : 'back')?.focus({ preventScroll: true });
}

/** In a browser, the open case is one entry of the history, after the list's. */
interface Entry {
  index: number;
  tab: number;
}

const entry = (): Entry | null => (inEditor ? null : (history.state as Entry | null));

export function openCase(index: number, prediction: number | null): void {
  const opened: Entry = { index, tab: prediction ?? 0 };
  remember('tab', opened.tab);
  show(index);
  if (!inEditor) history[entry() ? 'replaceState' : 'pushState'](opened, '');
}

function closeCase(): void {
  show(null);
  if (entry()) history.back();
}

history.scrollRestoration = 'manual';
window.addEventListener('popstate', () => {
  const { index = null, tab = 0 } = entry() ?? {};
  if (index === recall('case', null)) return;
  remember('tab', tab);
  show(index);
});
// A reload keeps the history's entry, so it must keep the case too.
const reloaded = entry();
if (reloaded) {
  remember('case', reloaded.index);
  remember('tab', reloaded.tab);
}
window.addEventListener('keydown', ({ key }) => {
  if (key === 'Escape' && recall('case', null) !== null) closeCase();
});

/** Null while no case is open. */
export function overlayParts({ cases, packs }: BenchDoc): Part[] | null {
  const index = recall<number | null>('case', null);
  const open = index === null ? undefined : cases[index];
  if (index === null || open === undefined) return null;
  const { id, variant, overlay } = open;
  const tell = (type: BenchMessage['type']): void =>
    post<BenchMessage>({ type, id, variant, prediction: recall('tab', 0) });
  tell('case-opened');
  if (unpacked?.index !== index) {
    const wanted = (unpacked = { index, view: null as Doc | null });
    if (overlay)
      void unpack(packs[overlay[0]]!, overlay[1]).then((view) => ((wanted.view = view), redraw()));
  }

  const bar = part('back', index, () => [
    h(
      'nav',
      { class: 'actions back', 'aria-label': 'Benchmark' },
      button('back', '← All cases', closeCase),
      h('span', { class: 'muted' }, id, variant && `, ${VARIANTS[variant]}`),
      inEditor &&
        button('editor', 'Show in the editor', () => tell('show-case'), { primary: true }),
    ),
    overlay === null &&
      h(
        'p',
        { class: 'notice' },
        'This page had no room for this overlay. To see it, run ',
        h('code', null, 'foretrace score FOLDER --case ID'),
        '.',
      ),
  ]);
  return [bar, ...(unpacked.view ? documentParts(unpacked.view, RUN_WIDGETS) : [])];
}
