#!/bin/bash
# Kills a campaign at random moments, and checks what each death leaves.
#   kills.sh FOLDER [TIMES] [SIGNAL]
# After each, every finding that was reported must be listed, the database must
# be sound, and no worker may be left. With INT or TERM, the summary must be
# valid too, and the longest stop is printed. tilefuzz must be on PATH.
set -euo pipefail
folder=$(realpath -m "$1")
signal=${3:-KILL}
mkdir -p "$folder"
longest=0
fail() {
  echo "Round $round: $1" >&2
  exit 1
}
# Every process of the campaign inherits the mark.
survivors() { grep -lsaF "TILEFUZZ_MARK=$folder" /proc/[0-9]*/environ; }

set -m
for ((round = 1; round <= ${2:-50}; ++round)); do
  # A folder serves five rounds, so that deaths strike young findings too.
  out=$folder/$(((round - 1) / 5))
  TILEFUZZ_MARK=$folder tilefuzz fuzz --out "$out" --device emulator -j 2 --json \
    --fault fp8-pad-assert,fp8-widen-fatal,chained-dot-segfault,where-inf-finite \
    >"$folder/summary" 2>>"$out.log" &
  sleep "$((RANDOM % 4)).$((RANDOM % 9 + 1))"
  start=${EPOCHREALTIME/./}
  kill -s "$signal" $!
  wait $! 2>/dev/null || true
  took=$(((${EPOCHREALTIME/./} - start) / 1000))
  longest=$((took > longest ? took : longest))

  for _ in {1..20}; do
    [ -n "$(survivors)" ] || break
    sleep 0.1
  done
  [ -z "$(survivors)" ] || fail "a worker is left"
  [ -e "$out/campaign.db" ] || continue
  [ "$signal" = KILL ] || jq -e .interrupted "$folder/summary" >/dev/null || fail "no valid summary"
  [ "$(sqlite3 "$out/campaign.db" 'PRAGMA integrity_check')" = ok ] || fail "the database is damaged"
  while read -r id; do
    tilefuzz findings show "$id" --out "$out" --json >/dev/null || fail "$id is lost"
  done < <(sed -n 's/^found \([^:]*\):.*/\1/p' "$out.log" | sort -u)
done
echo "$((round - 1)) rounds of SIG$signal, $(cat "$folder"/*.log | grep -c '^found') findings reported and none lost; the longest stop took $longest ms."
