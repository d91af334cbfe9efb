# Build the wheel for each platform, and run the tests on what was built. pyproject.toml configures cibuildwheel.
name: Wheels

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  wheel:
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, windows-latest, macos-latest, macos-15-intel]
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13" # Later than the one that builds, which tries the stable ABI.

      - name: Build the wheels
        run: |
          python -m pip install "cibuildwheel~=4.4"
          python -m cibuildwheel --output-dir wheelhouse
      - uses: actions/upload-artifact@v6
        with:
          name: wheels-${{ matrix.os }}
          path: wheelhouse/*.whl
          if-no-files-found: error

      # The tests read the source beside them, so the wheel's files are laid over the checkout.
      - name: Install the wheel
        run: |
          python -m pip install --no-index --find-links wheelhouse --no-deps gridgraph
          python -m pip install --prefer-binary "gridgraph[test]"
          python -m pip install --no-index --find-links wheelhouse --no-deps --target . --upgrade gridgraph
      - name: Run the tests
        run: |
          python -m pytest -q -n auto
          python -m pytest -q -m slow tests/checking/test_check_platforms.py
        env:
          PYTHONUTF8: "1" # The tests read the docs and the source without naming an encoding.
