/**
 * Whether a review compares the values of numpy, pandas and torch by those libraries' own rules.
 *
 *   npm run build && npx tsx scripts/trust/review-arrays.ts PYTHON [numpy] [pandas] [torch]
 *
 * PYTHON is an interpreter that has the libraries named.
 */
import path from 'node:path';
import { withScratchFolder } from '../../src/host/scratch';
import { compareRows, identities } from '../tools/compared-rows';

/** The original, the new version, and how the first difference's identity begins. */
const ROWS: Record<string, string[][]> = {
  numpy: [
    ['np.array([1.0, np.nan])', 'np.array([1.0 + 1e-12, np.nan])', 'same'],
    ['np.array([1.0, np.nan])', 'np.array([1.0, 0.0])', 'result.ravel().tolist()[1]: nan -> 0.0'],
    ['np.array([1, 2])', 'np.array([1, 2], "int8")', "result.dtype.name: 'int64' -> 'int8'"],
    ['np.zeros((2, 3))', 'np.zeros((3, 2))', 'result.shape: (2, 3) -> (3, 2)'],
    ['np.array([])', 'np.array([], int)', 'same'],
    ['np.eye(3)', 'np.asfortranarray(np.eye(3))', 'same'],
    ['np.float32([1 / 3])', 'np.float32([1 / 3 + 1e-7])', 'same'],
    ['np.float32([1 / 3])', 'np.float32([0.334])', 'result.ravel().tolist()[0]'],
    ['np.float64([1 / 3])', 'np.float64([1 / 3 + 1e-7])', 'result.ravel().tolist()[0]'],
    ['np.array([2**62])', 'np.array([2**62 + 1])', 'result.ravel().tolist()[0]'],
    ['sum([1, 2])', 'np.sum([1, 2])', 'result: int -> int64'],
    ['sum([1, 2])', 'np.sum([1, 3])', 'result: 3 -> '],
    ['sum([1.0, 2.0])', 'np.sum([1.0, 2.0])', 'same'],
    ['np.longdouble(1)', 'np.longdouble(1)', 'same'],
    ['[1, 2]', 'np.array([1, 2])', 'result: list -> ndarray'],
    ['np.ma.array([1, 2], mask=[0, 1])', 'np.ma.array([1, 3], mask=[0, 1])', 'same'],
    ['np.ma.array([1, 2], mask=[0, 1])', 'np.ma.array([1, 2])', 'result.ravel().tolist()[1]'],
    ['np.ones(2)', 'np.broadcast_to(1.0, 2)', 'result.flags.writeable: True -> False'],
    ['(a := np.ones(3), a[1:].copy())', '(a := np.ones(3), a[1:])', 'numpy.shares_memory('],
    ['np.array(["NaT"], "M8[s]")', 'np.array(["NaT"], "M8[s]")', 'same'],
    ['np.random.rand(3)', 'np.random.random(3)', 'same'],
  ],
  pandas: [
    ['pd.Series([1.0, None])', 'pd.Series([1.0, float("nan")], index=[0, 1])', 'same'],
    ['pd.Series([1, 2])', 'pd.Series([1, 2], index=[1, 2])', 'result.index.tolist()[0]: 0 -> 1'],
    ['pd.Series([1], name="a")', 'pd.Series([1])', "result.name: 'a' -> None"],
    ['pd.Series([1])', 'pd.Series([1], dtype="Int64")', "result.dtype.name: 'int64' -> 'Int64'"],
    [
      'pd.Series([1, None], dtype="Int64")',
      'pd.Series([1, 0], dtype="Int64")',
      'result.tolist()[1]: <NA> -> 0',
    ],
    ['pd.Series([1]).rename_axis("k")', 'pd.Series([1])', "result.index.names: ['k'] -> [None]"],
    ['pd.Series([1])', 'pd.Series([1]).to_frame()', 'result: '],
    [
      'pd.DataFrame({"a": [1], "b": [2.0]})',
      'pd.DataFrame([(1, 2.0)], columns=["a", "b"])',
      'same',
    ],
    [
      'pd.DataFrame({"a": [1], "b": [2]})',
      'pd.DataFrame({"b": [2], "a": [1]})',
      'result.columns.tolist()[0]',
    ],
    ['pd.DataFrame({"a": [1]})', 'pd.DataFrame({"a": [1], "b": [2]})', "result['b']: added"],
    [
      'pd.DataFrame({"a": range(9000)})',
      'pd.DataFrame({"a": range(9000)}).replace(4000, 0)',
      "result['a'].tolist()[4000]",
    ],
    ['pd.DataFrame({"a": [0.1 + 0.2]})', 'pd.DataFrame({"a": [0.3]})', 'same'],
    ['pd.Categorical(["a"])', 'pd.Categorical(["a"], ordered=True)', 'result.dtype.ordered'],
    ['pd.Categorical(["a"])', 'pd.Categorical(["a"], ["a", "b"])', 'result.dtype.categories'],
    ['pd.to_datetime(["2020-01-01", None])', 'pd.to_datetime(["2020-01-01", None])', 'same'],
    [
      'pd.to_datetime(["2020-01-01"])',
      'pd.to_datetime(["2020-01-01"], utc=True)',
      'result.dtype.name',
    ],
    ['pd.MultiIndex.from_tuples([(1, "a")])', 'pd.MultiIndex.from_product([[1], ["a"]])', 'same'],
    [
      'pd.MultiIndex.from_tuples([(1, "a")])',
      'pd.MultiIndex.from_tuples([(1, "b")])',
      'result.tolist()[0][1]',
    ],
  ],
  torch: [
    ['torch.ones(2) / 3', 'torch.ones(2) / 3 + 1e-7', 'same'],
    ['torch.ones(2) / 3', 'torch.ones(2) * 0.334', 'result.flatten().tolist()[0]'],
    ['torch.ones(2)', 'torch.ones(2).double()', 'result.dtype: torch.float32 -> torch.float64'],
    ['torch.ones(2)', 'torch.ones(1, 2)', 'result.shape: (2,) -> (1, 2)'],
    ['torch.tensor(torch.nan)', 'torch.tensor(0.0) / 0', 'same'],
    ['torch.ones(2).bfloat16()', 'torch.ones(2).bfloat16() * 1.008', 'same'],
    ['torch.ones(2, requires_grad=True) * 2', 'torch.ones(2, requires_grad=True) + 1', 'same'],
    ['torch.ones(2, requires_grad=True) * 2', 'torch.ones(2) * 2', 'result.requires_grad'],
    ['torch.eye(2)', 'torch.eye(2).to_sparse()', 'result.layout'],
    ['torch.rand(3)', 'torch.rand((3,))', 'same'],
    ['torch.nn.Linear(2, 1)', 'torch.nn.Linear(2, 1)', 'same'],
    [
      'torch.nn.Linear(2, 1)',
      'torch.nn.Linear(2, 1).double()',
      "result.state_dict()['weight'].dtype",
    ],
  ],
};
const IMPORTS: Record<string, string> = { numpy: 'numpy as np', pandas: 'pandas as pd' };

async function main(): Promise<void> {
  const [python, ...libraries] = process.argv.slice(2);
  if (python === undefined || !libraries.every((name) => name in ROWS))
    throw new Error('Usage: review-arrays.ts PYTHON [numpy] [pandas] [torch]');
  for (const library of libraries) {
    const rows = ROWS[library]!;
    const found = await withScratchFolder((dir) => {
      const spec = { file: path.join(dir, 'rows.py'), runtimes: { python } };
      return compareRows(spec, `import ${IMPORTS[library] ?? library}\n`, rows);
    });
    const wrong = rows.flatMap(([old, next, wanted], at) => {
      const { trials } = found[at]!;
      const said = trials.old.ending === 'returned' ? identities(found[at]!) : trials.old.message;
      return said.startsWith(wanted!) ? [] : `  ${old} against ${next}: ${said}`;
    });
    console.log(
      [`${library}: ${rows.length - wrong.length} of ${rows.length}`, ...wrong].join('\n'),
    );
    if (wrong.length > 0) process.exitCode = 1;
  }
}

void main();
