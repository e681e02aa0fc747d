name: Pull request

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  debian:
    name: Lints and tests, LLVM 22
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    container: debian:12
    steps:
      - run: apt-get update -qq && apt-get install -y -qq --no-install-recommends ca-certificates git make zstd
      - uses: actions/checkout@v4
      - uses: ./.github/actions/caches
      - run: git config --global --add safe.directory "$PWD"
      - run: .ci/run

  conda:
    name: A campaign without root, LLVM 21
    runs-on: ubuntu-22.04
    timeout-minutes: 45
    env:
      TILEFUZZ_TOOLCHAIN: conda
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: ~/.cache/ccache
          key: conda-${{ github.sha }}
          restore-keys: conda-
      - run: make fuzz TIME=1m ARGS="--seed 1"
      - run: build/bin/tilefuzz check corpus
