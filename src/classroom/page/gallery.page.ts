import { button, h, remark, scroller, section, type Child } from '../../document/page/dom';
import { Code } from '../../document/page/highlight';
import { post } from '../../document/page/host';
import { disclosure, part, startPage } from '../../document/page/start';
import type { GalleryMessage, GalleryView } from '../gallery';

function drawLesson(
  { title, call, teaches, text, file }: GalleryView[number],
  lesson: number,
): Child {
  const offer = (type: GalleryMessage['type'], label: string): Child =>
    button(`${type} ${lesson}`, label, () => post<GalleryMessage>({ type, lesson }), {
      primary: type === 'run',
    });
  const code = Code.of(file, text.trimEnd());
  const lines = code.lines.map((_, index) => [code.line(index + 1), '\n']);
  return section(
    `lesson-${lesson}`,
    `${lesson + 1}. ${title}`,
    scroller(file, file, h('pre', null, lines)),
    h('p', null, 'The call: ', h('code', null, call)),
    h(
      'p',
      { class: 'actions' },
      offer('run', 'Predict & run'),
      offer('try', 'Predict it yourself'),
      offer('recorded', 'See what really happens'),
    ),
    disclosure(`teaches ${file}`, 'What it teaches', () => h('p', null, teaches)),
  );
}

startPage<GalleryView>((lessons) => [
  part('header', null, () =>
    h(
      'header',
      null,
      h('h1', null, 'Lessons'),
      remark(
        'Short programs, each with a trap for a model. Predict & run asks the model that you have chosen. What really happens is recorded, and opens with no interpreter.',
      ),
    ),
  ),
  ...lessons.map((lesson, index) => part(lesson.file, null, () => drawLesson(lesson, index))),
]);
