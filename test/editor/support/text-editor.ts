import type { Locator, Page } from 'playwright-core';

/** A visible text editor. Lines count from 1, and only those on screen can be read. */
export class TextEditor {
  readonly element: Locator;

  constructor(
    private readonly page: Page,
    name: string,
  ) {
    this.element = page.locator(`.monaco-editor[data-uri*="${encodeURIComponent(name)}"]`).first();
  }

  lens(text: string | RegExp): Locator {
    return this.element.locator('.codelens-decoration a:visible', { hasText: text });
  }

  /** The lenses shown now. Poll it. */
  async lenses(): Promise<string[]> {
    const texts = await this.lens('').allInnerTexts();
    return texts.map((text) => text.replace(/\s+/g, ' ').trim());
  }

  /** The name of each gutter icon, by line, such as `{ 3: 'agrees' }`. Poll it. */
  gutter(): Promise<Record<number, string>> {
    return this.byLine('.glyph-margin-widgets > div', 'title');
  }

  /** What else each icon shows, such as `{ 3: 'predicted heat 1, actual heat 3' }`. Poll it. */
  gutterDetails(): Promise<Record<number, string>> {
    return this.byLine('.glyph-margin-widgets > div', 'desc');
  }

  /** The text drawn before or after each line's code, by line. Poll it. */
  annotations(): Promise<Record<number, string>> {
    return this.byLine('.view-line span[class*="ced-"]', 'text');
  }

  private byLine(
    selector: string,
    what: 'title' | 'desc' | 'text',
  ): Promise<Record<number, string>> {
    return this.element.evaluate(
      (editor, { selector, what }) => {
        const numbers = [...editor.querySelectorAll('.line-numbers')];
        const found: Record<number, string> = {};
        for (const mark of editor.querySelectorAll(selector)) {
          const { top, height } = mark.getBoundingClientRect();
          const middle = top + height / 2;
          const number = numbers.find((candidate) => {
            const row = candidate.parentElement!.getBoundingClientRect();
            return row.top <= middle && middle < row.bottom;
          });
          const icon = decodeURIComponent(getComputedStyle(mark).backgroundImage);
          const svg = atob(/base64,([\w+/=]+)/.exec(icon)?.[1] ?? '');
          const drawn = ['::before', '::after']
            .map((part) => /^"(.*)"$/s.exec(getComputedStyle(mark, part).content)?.[1] ?? '')
            .join('');
          const value = what === 'text' ? drawn : new RegExp(`<${what}>([^<]*)`).exec(svg)?.[1];
          if (!number || !value?.trim()) continue;
          const line = Number(number.textContent);
          found[line] = `${found[line] ?? ''} ${value}`.replace(/\s+/g, ' ').trim();
        }
        return found;
      },
      { selector, what },
    );
  }

  /** The text on screen. Poll it. */
  text(): Promise<string> {
    return this.element.evaluate((editor) =>
      [...editor.querySelectorAll<HTMLElement>('.view-lines > .view-line')]
        .sort((a, b) => a.offsetTop - b.offsetTop)
        .map((line) => line.textContent.replaceAll('\u00a0', ' ').trimEnd())
        .join('\n'),
    );
  }

  /** Rests the pointer on the first code that has this text, and gives the hover. */
  async hover(code: string): Promise<Locator> {
    await this.closeHover();
    await this.element.locator('.view-line span span', { hasText: code }).first().hover();
    const hover = this.page.locator('.monaco-hover:visible .monaco-hover-content').first();
    await hover.filter({ hasText: /\w/, hasNotText: 'Loading...' }).waitFor();
    return hover;
  }

  async closeHover(): Promise<void> {
    await this.page.mouse.move(0, 0);
    const hover = this.page.locator('.monaco-hover:visible');
    if ((await hover.count()) > 0) await this.page.keyboard.press('Escape');
    await hover.first().waitFor({ state: 'hidden' });
  }
}
