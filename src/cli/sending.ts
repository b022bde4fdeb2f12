import { existsSync } from 'node:fs';
import path from 'node:path';
import { sha256 } from '../host/digest';
import { writeWhole } from '../host/files';
import { cacheDir } from '../host/locations';
import { ask, canAsk, isYes } from '../host/terminal';
import { describeOutgoing, type ConfirmSend } from '../review/model/outgoing';
import { cancelSignal } from './exit';
import { say, withoutProgress } from './progress';

/** Always says what goes where. On a terminal it also asks, once for each project and endpoint. */
export function confirmSendOf({ send }: { send?: boolean }): ConfirmSend {
  return (outgoing, address) =>
    withoutProgress(async () => {
      say(describeOutgoing(outgoing, address));
      const key = JSON.stringify([outgoing.root, address]);
      const agreed = path.join(cacheDir('agreed'), sha256(key));
      if (send || !canAsk() || existsSync(agreed)) return true;
      for (;;) {
        const answer = await ask(
          "Send it, and this project's later reviews? [y/N, or s to show the text]",
          cancelSignal(),
        );
        if (answer === 's' || answer === 'show') {
          say(`\n${outgoing.text}\n`);
          continue;
        }
        if (isYes(answer)) writeWhole(agreed, `${key}\n`);
        return isYes(answer);
      }
    });
}
