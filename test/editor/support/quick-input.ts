import type { Locator, Page } from 'playwright-core';
import { shown } from './waiting';

/** The picker or input box at the top of the window. */
export class QuickInput {
  readonly widget: Locator;

  constructor(page: Page) {
    this.widget = page.locator('.quick-input-widget:visible');
  }

  /** Waits until its title or prompt has this text. */
  async waitFor(text: string | RegExp): Promise<void> {
    await shown(this.widget.filter({ hasText: text }));
  }

  row(text: string | RegExp): Locator {
    return this.widget.locator('.monaco-list-row', { hasText: text }).first();
  }

  /** The labels shown now. Poll it. */
  labels(): Promise<string[]> {
    return this.widget.locator('.monaco-list-row .label-name:visible').allInnerTexts();
  }

  async pick(text: string | RegExp): Promise<void> {
    await (await shown(this.row(text))).click();
  }

  /** For a long list, of which only the rows in sight exist. */
  async filterAndPick(text: string): Promise<void> {
    await shown(this.widget.locator('.monaco-list-row').first());
    await this.type(text);
    await this.pick(text);
  }

  async type(text: string): Promise<void> {
    await this.widget.locator('.quick-input-box input').fill(text);
  }

  /** Types the text, if there is any, and presses Enter. */
  async enter(text?: string): Promise<void> {
    if (text !== undefined) await this.type(text);
    await this.widget.locator('.quick-input-box input').press('Enter');
  }
}
