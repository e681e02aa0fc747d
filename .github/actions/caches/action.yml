name: Caches
description: Keeps the compiler cache and what set-up downloads between runs.
runs:
  using: composite
  steps:
    - uses: actions/cache@v4
      with:
        path: |
          ~/.cache/ccache
          ~/.cache/tilefuzz
        key: tools-${{ github.workflow }}-${{ github.job }}-${{ github.sha }}
        restore-keys: |
          tools-${{ github.workflow }}-${{ github.job }}-
          tools-
