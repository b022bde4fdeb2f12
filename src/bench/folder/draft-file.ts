import { closeSync, mkdirSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { cannotWrite, isBusy, whenNotBusy } from '../../host/files';

/** A file too large to hold in memory, which appears whole or not at all. */
export class DraftFile {
  /** One name, so that the next run reuses what a killed one left. */
  private readonly draft: string;
  private fd: number | null;

  constructor(private readonly file: string) {
    this.draft = `${file}.tmp`;
    this.fd = this.writing(() => {
      mkdirSync(path.dirname(file), { recursive: true });
      return openSync(this.draft, 'w');
    });
  }

  write(text: string): void {
    this.writing(() => writeFileSync(this.fd!, text));
  }

  finish(): void {
    this.close();
    this.writing(() => whenNotBusy(() => renameSync(this.draft, this.file)));
  }

  /** Does nothing once the file is finished. */
  discard(): void {
    this.close();
    rmSync(this.draft, { force: true });
  }

  private close(): void {
    if (this.fd !== null) closeSync(this.fd);
    this.fd = null;
  }

  private writing<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      // Windows replaces no file that a spreadsheet has open.
      const isOpen = isBusy(error) && (error as NodeJS.ErrnoException).syscall === 'rename';
      const advice = 'Close the program that has it open, and run the same command again.';
      throw cannotWrite(this.file, error, isOpen ? advice : undefined);
    }
  }
}
