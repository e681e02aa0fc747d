name: Nightly

on:
  schedule:
    - cron: "17 1 * * *"
  workflow_dispatch:

permissions:
  contents: read

# Each night continues from the one before.
concurrency: nightly

jobs:
  fuzz:
    strategy:
      fail-fast: false
      matrix:
        target: [builtin, triton]
    runs-on: ubuntu-24.04
    timeout-minutes: 330
    container: debian:12
    steps:
      - run: apt-get update -qq && apt-get install -y -qq --no-install-recommends ca-certificates git make zstd
      - uses: actions/checkout@v4
      - uses: ./.github/actions/caches
      - name: Restore last night's campaign
        uses: actions/cache/restore@v4
        with:
          path: campaign
          key: campaign-${{ matrix.target }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: campaign-${{ matrix.target }}-
      - id: build
        run: make
      - name: Fuzz
        run: make fuzz TARGET=${{ matrix.target }} TIME=4h ARGS="--out campaign --known known-findings.txt"

      # A new finding fails the step above, and is when these matter most.
      - name: Keep the campaign
        if: always() && steps.build.outcome == 'success'
        uses: actions/cache/save@v4
        with:
          path: campaign
          key: campaign-${{ matrix.target }}-${{ github.run_id }}-${{ github.run_attempt }}
      - name: Report
        if: always() && steps.build.outcome == 'success'
        run: |
          build/bin/tilefuzz report campaign
          cat campaign/report/summary.md >>"$GITHUB_STEP_SUMMARY"
      - if: always() && steps.build.outcome == 'success'
        uses: actions/upload-artifact@v4
        with:
          name: campaign-${{ matrix.target }}
          path: campaign
          overwrite: true
