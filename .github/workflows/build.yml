# Tests and builds on each system, with the scripts that are used by hand. docs/install.md says what has been run.
name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # A Linux bundle runs on systems as new as the one that built it, so that one is old.
        system: [ubuntu-22.04, windows-latest, macos-latest, macos-15-intel]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: python -m pip install uv
      - if: runner.os == 'Linux'
        run: .ci/system-packages
      - if: runner.os == 'Windows'
        run: choco install nsis --no-progress --yes
      - run: .ci/check
      - if: ${{ !cancelled() }}
        run: .ci/bundle
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: seamscope-${{ matrix.system }}
          path: dist/Seamscope-*
          if-no-files-found: error
