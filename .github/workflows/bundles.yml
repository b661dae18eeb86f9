name: Bundles

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        # A Linux bundle needs a glibc as new as the one it was built on, so this is an old Ubuntu.
        os: [ubuntu-22.04, windows-2022, macos-14]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 150
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install micromamba, which fetches the Vulkan SDK
        if: runner.os != 'macOS'
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Build and test, as root for the clean Debian root
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y debian-archive-keyring
          sudo env "PATH=$PATH:/usr/sbin" python packaging/launch.py --bundle
      - name: Build and test
        if: runner.os != 'Linux'
        run: python packaging/launch.py --bundle
      - uses: actions/upload-artifact@v4
        with:
          name: nosce-${{ runner.os }}
          path: dist/nosce-*
          compression-level: 0
          if-no-files-found: error
