#!/bin/bash
# Minimizes the failures that a campaign kept, and gives the medians.
#   minimizer.sh CAMPAIGN [MOST]
# Each finding gives its original and then its duplicates, MOST (5) in all. A
# result has slipped if its blame is not its finding's. tilefuzz must be on PATH.
set -euo pipefail

measure() {
  local finding=$1 file=$2 start result
  local -a options
  mapfile -t options < <(jq -r '.setup | "--target", .target, "--arch", .arch, "--device", .device,
    "--timeout", .timeout, (.faults[] | "--fault", .)' "$finding/finding.json")
  start=$EPOCHREALTIME
  result=$(tilefuzz minimize "$file" "${options[@]}" --json 2>/dev/null)
  jq -c --slurpfile record "$finding/finding.json" "{finding: \$record[0].finding.id, original_ops, ops, tests,
    seconds: ($EPOCHREALTIME - $start), blame, slipped: (.blame != \$record[0].finding.blame)}" <<<"$result"
}

shopt -s nullglob
for finding in "$1"/findings/*; do
  files=("$finding"/original.tile "$finding"/duplicates/*.tile)
  for file in "${files[@]:0:${2:-5}}"; do
    measure "$finding" "$file"
  done
done | tee /dev/stderr | jq -s 'def median(f): map(f) | sort | .[length / 2 | floor];
  {failures: length, original_ops: median(.original_ops), ops: median(.ops), tests: median(.tests),
   seconds: median(.seconds), slipped: map(select(.slipped)) | length}'
