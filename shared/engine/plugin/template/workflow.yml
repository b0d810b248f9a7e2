# Builds the plugin for three systems at each push. The run's page has a download for each.
name: Build
on: [push, workflow_dispatch]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: Linux, runner: ubuntu-22.04 }
          - { system: macOS, runner: macos-latest }
          - { system: Windows, runner: windows-latest }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      CMAKE_OSX_ARCHITECTURES: arm64;x86_64
    steps:
      - uses: actions/checkout@v4
      - run: cmake -S . -B build
      - run: cmake --build build --config Release --parallel 4
      - name: Sign for use on one's own Mac
        if: matrix.system == 'macOS'
        run: codesign --force --sign - build/bin/*.{vst3,clap,component} build/bin/*.lv2/*.dylib
      # A tar file keeps the permissions that an artifact would lose.
      - run: cp LICENSES.md build/bin && tar -czf plugins.tar.gz -C build/bin .
      - uses: actions/upload-artifact@v4
        with:
          name: plugins-${{ matrix.system }}
          path: plugins.tar.gz
