name: Test and bundle

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    env:
      PYTHON: python
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Test
        run: scripts/test -q
      - name: Bundle
        if: runner.os != 'Windows'
        # An artifact alone would lose the permissions and the links.
        run: |
          scripts/bundle
          cd dist && tar -czf ../ModelAcc.tar.gz ModelAcc*
      - name: Test the bundle
        if: runner.os != 'Windows'
        run: scripts/test -q -m bundle
      - name: Build the installer
        if: runner.os == 'Windows'
        run: |
          choco install nsis --no-progress
          python -m pip install ".[bundle]"
          python scripts/windows_installer.py
      - uses: actions/upload-artifact@v4
        with:
          name: ModelAcc-${{ runner.os }}
          path: |
            ModelAcc.tar.gz
            dist/ModelAcc-Setup.exe
          if-no-files-found: error
