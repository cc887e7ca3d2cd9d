name: Test and build

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - if: runner.os == 'Linux'
        run: .ci/run
      - if: runner.os == 'macOS'
        run: installer/test
      - if: runner.os == 'Windows'
        run: |
          python -m pip install --editable ".[test]"
          python -m pytest --continue-on-collection-errors

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-24.04
            command: /usr/bin/photoclust
          - os: windows-2025
            command: build/photoclust/photoclust-cli.exe
          - os: macos-15
            command: build/photoclust.app/Contents/MacOS/photoclust
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      PHOTOCLUST_TEST_COMMAND: ${{ matrix.command }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - if: runner.os != 'Windows'
        run: installer/build
      - if: runner.os == 'Linux'
        run: sudo apt-get update -qq && sudo apt-get install -qq ./dist/*.deb
      - if: runner.os != 'Windows'
        run: installer/test tests/installer/test_installed.py
      - if: runner.os == 'Windows'
        run: |
          command -v iscc || choco install innosetup --yes --no-progress
          python -m pip install --editable ".[bundle]"
          python -m installer.bundle
          python -m pip install --editable ".[test]"
          python -m pytest tests/installer/test_installed.py
      - uses: actions/upload-artifact@v4
        with:
          name: photoclust-${{ runner.os }}
          path: dist/
          compression-level: 0
          if-no-files-found: error
