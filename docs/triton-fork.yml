# Fuzzes a pull request to a Triton fork, with no GPU, in under ten minutes. It
# does not fail on what the base build gets wrong in the same way. See ci.md for how to call it.
name: tilefuzz

on:
  workflow_call:
    inputs:
      tarball:
        description: The URL of a tilefuzz tarball
        type: string
        required: true
      python:
        description: The Python version that the wheels are for
        type: string
        default: "3.12"

permissions:
  contents: read

jobs:
  fuzz:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ inputs.python }}
      - uses: actions/download-artifact@v4
        with:
          pattern: wheel-*
      - name: Install both builds, and tilefuzz
        env:
          TARBALL: ${{ inputs.tarball }}
        run: |
          for build in base head; do
            python -m venv "$build"
            "$build/bin/pip" install --quiet "wheel-$build"/*.whl
          done
          mkdir tilefuzz
          curl --fail --silent --show-error --location "$TARBALL" | tar -xJ -C tilefuzz --strip-components=1
      - name: Fuzz
        # On SIGTERM a campaign stops, gives its result, and fails if it had time left.
        run: >
          timeout --foreground --preserve-status 7m
          tilefuzz/bin/tilefuzz fuzz --seed 1 --time 5m --device emulator --arch sm_90 --out campaign
          --target "triton:$PWD/head/bin/python" --baseline "triton:$PWD/base/bin/python"
      - name: Report
        if: failure() && hashFiles('campaign/summary.json')
        run: |
          tilefuzz/bin/tilefuzz report campaign
          cat campaign/report/summary.md >>"$GITHUB_STEP_SUMMARY"
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: tilefuzz-findings
          path: campaign
