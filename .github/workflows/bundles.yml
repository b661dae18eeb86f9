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
        include:
          # A Linux bundle needs a glibc as new as the one that it was built on.
          - { os: ubuntu-24.04, image: "python:3.11-bookworm" }
          - { os: windows-2022, image: "" }
          - { os: macos-15, image: "" }
    runs-on: ${{ matrix.os }}
    container:
      image: ${{ matrix.image }}
      options: --privileged # The clean root has mounts and a network of its own.
    timeout-minutes: 150
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        if: runner.os != 'Linux'
        with:
          python-version: "3.11"
      - name: Install micromamba, which fetches the Vulkan SDK
        if: runner.os != 'macOS'
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Build and test
        run: python packaging/launch.py --bundle
      - uses: actions/upload-artifact@v4
        with:
          name: nosce-${{ runner.os }}
          path: dist/nosce-*
          compression-level: 0
          if-no-files-found: error
