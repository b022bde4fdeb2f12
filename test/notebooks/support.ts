import { dedent } from '../support/workspace';

type Written = string | { source: string; tags?: string[]; type?: string; outputs?: unknown[] };

/** A notebook's file as Jupyter writes it, with a heading before the first code cell. */
export function notebook(cells: Written[], kernelspec: object = { name: 'python3' }): string {
  const all = [{ source: '# Title', type: 'markdown' }, ...cells].map((cell) => {
    const own = typeof cell === 'string' ? { source: cell } : cell;
    const { source, tags, type = 'code', outputs = [] } = own as Exclude<Written, string>;
    return {
      cell_type: type,
      metadata: { tags },
      source: dedent(source)
        .trimEnd()
        .split(/(?<=\n)/),
      ...(type === 'code' && { outputs, execution_count: null }),
    };
  });
  const metadata = { kernelspec: { language: 'python', display_name: 'Python', ...kernelspec } };
  return JSON.stringify({ cells: all, metadata, nbformat: 4, nbformat_minor: 4 }, null, 1);
}

/** `total([-1, 4])` takes steps in cells 2 and 3, and reads a constant from cell 1. */
export const SUMS = [
  '%matplotlib inline\nFACTOR = 2',
  'def double(x):\n    return FACTOR * x',
  `
  def total(items):
      n = 0
      for x in items:
          if x < 0:
              continue
          n += double(x)
      return n
  `,
  'data = [-1, 4]',
  `
  %%time
  for extra in (1, 2):
      data.append(extra)
  print(len(data))
  total(data[:2])
  `,
];
