/** Measures each lesson again, so that it opens with no interpreter: `tsx scripts/record-gallery.ts`. */
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { galleryFile, lessons, recordingFile } from '../src/classroom/gallery';
import { summaryLine } from '../src/check/report/summary';
import { check } from '../src/check/check';
import { RUN } from '../src/check/kind';
import { writeWhole } from '../src/host/files';
import { jsonText } from '../src/results/forms';

async function main(): Promise<void> {
  const root = mkdtempSync(path.join(tmpdir(), 'foretrace-gallery-'));
  try {
    for (const lesson of lessons()) {
      const file = path.join(root, lesson.file);
      cpSync(galleryFile(lesson.file), file);
      const run = await check({ file, root, call: lesson.call }, [], { explain: true });
      // The paths of the machine that recorded it mean nothing on another.
      const runtime = { ...run.runtime, executable: path.basename(run.runtime.executable) };
      const target = { ...run.target, root: 'gallery' };
      writeWhole(recordingFile(lesson), jsonText(RUN, { ...run, runtime, target }));
      console.log(`${lesson.file}: ${summaryLine(run)}`);
    }
  } finally {
    rmSync(root, { recursive: true });
  }
}

void main();
