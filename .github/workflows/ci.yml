name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - uses: actions/setup-python@v5
        with:
          # The last is the default; the tests find the others on PATH.
          python-version: |
            3.9
            3.14
            3.12
      - if: runner.os != 'Windows'
        run: .ci/run
      # The editor tests drive code-server, which has no Windows build.
      - if: runner.os == 'Windows'
        run: npm ci --engine-strict && npm test -- --project '*unit' --project alone
