import { gzipSync } from 'node:zlib';
import type { JudgedCase, Summary } from '../figures/summary';
import { abbreviate } from '../../core/format';
import { htmlShell } from '../../document/html';
import { reportView } from '../../check/report/view';
import { caseRow } from './case-row';
import { blockId, type BenchView, type CaseRow } from './view';

/** A click unpacks one block, so blocks stay small; but the larger they are, the better they pack. */
const BLOCK_CHARS = 400_000;
/** Cases past this much packed text are listed with no overlay. */
const OVERLAY_BUDGET_CHARS = 40_000_000;

/** Writes the page piece by piece, so that no more than one block of overlays is ever in memory. */
export class BenchPage {
  private readonly cases: CaseRow[] = [];
  private block = { number: 0, chars: 0, views: [] as string[], texts: new Map<string, number>() };
  private packedChars = 0;

  constructor(
    private readonly suite: string,
    private readonly write: (html: string) => void,
    private readonly budgetChars = OVERLAY_BUDGET_CHARS,
  ) {
    write(this.shell(null)[0]);
  }

  add(judged: JudgedCase): void {
    if (this.packedChars >= this.budgetChars) return void this.cases.push(caseRow(judged, null));
    const { block } = this;
    const view = reportView(judged.run);
    const sources = view.sources.map(({ file, text }) => {
      if (!block.texts.has(text)) block.texts.set(text, block.texts.size);
      return { file, text: String(block.texts.get(text)) };
    });
    const json = JSON.stringify({ ...view, sources });
    this.cases.push(caseRow(judged, [block.number, block.views.push(json) - 1]));
    if ((block.chars += json.length) >= BLOCK_CHARS) this.flush();
  }

  finish(summary: Summary): void {
    if (this.block.views.length > 0) this.flush();
    this.write(this.shell({ summary, cases: this.cases })[1]);
  }

  private flush(): void {
    const { number, views, texts } = this.block;
    const json = `{"texts":${JSON.stringify([...texts.keys()])},"views":[${views.join(',')}]}`;
    const packed = gzipSync(json).toString('base64');
    this.write(`<script id="${blockId(number)}" type="application/gzip">${packed}</script>\n`);
    this.packedChars += packed.length;
    this.block = { number: number + 1, chars: 0, views: [], texts: new Map() };
  }

  /** The page before and after the place for the blocks. */
  private shell(view: BenchView | null): [string, string] {
    const title = `${abbreviate(this.suite, 80)} · Foretrace`;
    const html = htmlShell({ page: 'bench', title, view });
    const body = html.indexOf('<main');
    return [html.slice(0, body), html.slice(body)];
  }
}
