import { actions, badge, button, figuresTable, glyph, h, remark } from '../../document/page/dom';
import { scroller, section, textBlock, tr, type Child } from '../../document/page/dom';
import { Code } from '../../document/page/highlight';
import { post } from '../../document/page/host';
import { disclosure, part, startPage } from '../../document/page/start';
import type { GalleryMessage, GalleryView } from '../gallery';
import './gallery.css';

type LessonView = GalleryView[number];

function drawMistakes({ replies }: LessonView): Child {
  const items = replies.map(({ label, right, mistakes }) =>
    h(
      'li',
      null,
      glyph(right ? { glyph: '✓', tone: 'good' } : { glyph: '✗', tone: 'bad' }),
      h('span', null, h('strong', null, label), ': ', mistakes),
    ),
  );
  return h('ul', { class: 'mistakes' }, items);
}

function drawComparison({ file, rows, replies, teaches }: LessonView, lesson: number): Child {
  const head = ['Figure', 'Actual', ...replies.map(({ label }) => label)].map((text) =>
    h('th', { scope: 'col' }, text),
  );
  const body = rows.map(({ label, actual, cells }) =>
    tr(
      h('th', { scope: 'row' }, label),
      h('td', null, actual),
      cells.map(({ text, verdict }) =>
        h('td', { class: !verdict && 'muted' }, text, ' ', verdict && badge(verdict)),
      ),
    ),
  );
  const marks = replies.map(({ model }) =>
    button(`marks ${lesson} ${model}`, `Show the marks of ${model}`, () =>
      post<GalleryMessage>({ type: 'recorded', lesson, model }),
    ),
  );
  return [
    h('p', null, teaches),
    scroller(`table ${file}`, 'Predicted beside actual', figuresTable(head, body)),
    actions(marks),
    replies.map(({ model, text }) =>
      disclosure(`reply ${file} ${model}`, `The whole reply of ${model}`, () =>
        textBlock(`text ${file} ${model}`, `The reply of ${model}`, text),
      ),
    ),
  ];
}

function drawLesson(view: LessonView, lesson: number): Child {
  const { title, call, text, file, replies } = view;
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
    drawMistakes(view),
    replies.length === 1 && remark('The small model was not asked about this lesson.'),
    disclosure(`teaches ${file}`, 'Predicted beside actual, and what it teaches', () =>
      drawComparison(view, lesson),
    ),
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
      remark(
        'The recorded replies are real and unedited. A large chat model saw only the prompt, and its replies were supplied as text. The small open model SmolLM2-1.7B-Instruct ran in Foretrace, quantized to Q4_0, with a limit of 256 tokens.',
      ),
    ),
  ),
  ...lessons.map((lesson, index) => part(lesson.file, null, () => drawLesson(lesson, index))),
]);
