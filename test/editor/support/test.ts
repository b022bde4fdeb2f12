import { rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test as base, vi } from 'vitest';
import { TOOLS_DIR } from '../../../scripts/tools/cache';
import { Editor } from './editor';
import { startSession, type Session } from './session';
import { POLLING } from './waiting';

// This holds for the first file alone, whose first test installs and starts the editor.
vi.setConfig({ testTimeout: 600_000 });

let tests = 0;

/** A test with an `editor`. One real editor serves every file, and each test gets a new folder. */
export const test = base.extend<{ session: Session; editor: Editor }>({
  session: [
    // eslint-disable-next-line no-empty-pattern -- vitest reads a fixture's needs from the pattern
    async ({}, use) => {
      const session = await startSession();
      await use(session);
      await session.close();
    },
    { scope: 'worker' },
  ],
  editor: async ({ session, task }, use) => {
    const editor = new Editor(session, path.join(session.folder, `project-${++tests}`));
    await use(editor);
    if (task.result?.state === 'fail') {
      const picture = path.join(TOOLS_DIR, 'failures', `${task.name.replace(/\W+/g, '-')}.png`);
      await editor.screenshot(picture);
      console.error(`The window at the failure: ${picture}`);
    }
    await editor.reset();
    rmSync(editor.root, { recursive: true, force: true });
  },
});

/** `await eventually(() => code.gutter()).toEqual(…)` reads until the expectation holds. */
export const eventually = <Value>(read: () => Value | Promise<Value>) => expect.poll(read, POLLING);
