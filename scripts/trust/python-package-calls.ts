/** Calls into real packages, whose own source is the project. Each runs in the scope of `file`. */
export interface PackageCall {
  requirement: string;
  /** Inside the folder of installed packages. */
  file: string;
  setup: string;
  call: string;
}

export const PACKAGE_CALLS: PackageCall[] = [
  {
    requirement: 'markdown==3.7',
    file: 'markdown/core.py',
    setup: `text = "# Title\\n\\nSome *stressed* text, a [link](a.html) and \`code\`.\\n\\n- one\\n- two\\n\\n" * 400`,
    call: 'markdown(text)',
  },
  {
    requirement: 'tabulate==0.9.0',
    file: 'tabulate/__init__.py',
    setup: 'rows = [[n, f"name {n}", n / 7, n % 2 == 0] for n in range(3000)]',
    call: 'tabulate(rows, tablefmt="grid")',
  },
  {
    requirement: 'networkx==3.4.2',
    file: 'networkx/algorithms/centrality/betweenness.py',
    setup: 'import networkx\ngraph = networkx.gnm_random_graph(300, 1500, seed=1)',
    call: 'betweenness_centrality(graph)',
  },
  {
    requirement: 'mpmath==1.3.0',
    file: 'mpmath/__init__.py',
    setup: 'values = [mpf(n) / 7 for n in range(1, 400)]',
    call: '[besselj(2, value) * zeta(value + 1) for value in values]',
  },
  {
    requirement: 'pygments==2.19.1',
    file: 'pygments/__init__.py',
    setup:
      'import argparse\nfrom pygments.lexers import PythonLexer\nfrom pygments.formatters import HtmlFormatter\ntext, lexer = open(argparse.__file__).read(), PythonLexer()',
    call: 'highlight(text, lexer, HtmlFormatter())',
  },
  {
    requirement: 'jinja2==3.1.6',
    file: 'jinja2/environment.py',
    setup:
      'text = "{% for row in rows %}{{ row.name | upper }} {{ loop.index + 1 }}{% endfor %}\\n" * 150',
    call: 'Environment().from_string(text).render(rows=[{"name": "a"}] * 20)',
  },
  {
    requirement: 'pyyaml==6.0.2',
    file: 'yaml/__init__.py',
    setup:
      'text = "".join(f"key{n}:\\n  name: item {n}\\n  tags: [a, b, {n}]\\n" for n in range(700))',
    call: 'safe_load(text)',
  },
  {
    requirement: 'packaging==24.2',
    file: 'packaging/specifiers.py',
    setup: 'versions = [f"{a}.{b}.{c}" for a in range(20) for b in range(20) for c in range(20)]',
    call: 'list(SpecifierSet(">=1.2,!=3.4.*,<18").filter(versions))',
  },
  {
    requirement: 'more-itertools==10.6.0',
    file: 'more_itertools/more.py',
    setup: 'items = list(range(10))',
    call: 'ilen(set_partitions(items))',
  },
  {
    requirement: 'rich==13.9.4',
    file: 'rich/console.py',
    setup:
      'import io\nfrom rich.table import Table\ntable = Table("n", "name", "text")\nfor n in range(400): table.add_row(str(n), f"name {n}", "some words " * 4)',
    call: 'Console(file=io.StringIO(), width=100).print(table)',
  },
];
