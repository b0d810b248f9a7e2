name: Tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  # Everything, on the oldest Node that is supported. The plugin tests install Debian 12's packages.
  whole:
    runs-on: ubuntu-latest
    container:
      image: node:20.19-bookworm
      options: --init --shm-size 2g
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*'
      - run: .ci/run

  # The engine, the bridge and the command line, on each system. The runners have Chrome.
  engine:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm
      - run: npm ci --ignore-scripts
      - run: npm run build
      - run: node dist/bridge/famulus.js check public/examples
      - run: node dist/bridge/famulus.js doctor
        if: ${{ !cancelled() }}
      - run: npm run test:unit
        if: ${{ !cancelled() }}
