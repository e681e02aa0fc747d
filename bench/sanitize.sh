#!/bin/bash
# Runs default programs, with every pass on, on the GPU under compute-sanitizer's
# memcheck and racecheck. Planted faults then show that each tool was watching.
#   bench/sanitize.sh OUT [COUNT] [SEED]
# OUT/TOOL.tsv gets each program's errors, its verdict and its log. The status is 0 if
# all are clean and each tool reports a planted fault. The programs tilefuzz
# and launch-artifacts come from build/bin, or else from PATH.
set -euo pipefail
out=${1:?usage: bench/sanitize.sh OUT [COUNT] [SEED]}
count=${2:-200}
seed=${3:-1}
jobs=$(nproc)
deadline=${SANITIZE_DEADLINE:-120}
# A sanitizer talks to its process on one of ten local ports from this one on.
port=49152
root="$(dirname "$0")/.."
PATH="$root/build/bin:$PATH:/usr/local/cuda/bin"

for program in compute-sanitizer tilefuzz launch-artifacts; do
  command -v "$program" >/dev/null || { echo "$program is not on PATH" >&2; exit 3; }
done
if [ -e "$out" ]; then
  echo "$out is there already; name a new folder" >&2
  exit 2
fi
mkdir -p "$out/logs" "$out/controls"

# Prints how many errors or hazards TOOL reports for FILE..., or `unknown`. A clean
# summary counts only if every file was launched.
sanitize() {
  local tool=$1 log=$2 errors options=()
  shift 2
  [ "$tool" != memcheck ] || options=(--padding 4096)
  timeout -k 2 "$deadline" compute-sanitizer --tool "$tool" --port "$port" "${options[@]}" \
    "$(command -v launch-artifacts)" "$@" >"$log" 2>&1 || true
  errors=$(sed -nE 's/.*(ERROR|RACECHECK) SUMMARY: ([0-9]+) (errors?$|hazard).*/\2/p' "$log" | head -1)
  if [ "$errors" = 0 ] && [ "$(grep -c 'launched [a-z]* ' "$log")" != $# ]; then
    errors=
  fi
  echo "${errors:-unknown}"
}

# Prints a row for each file. They share one process unless that is not clean.
check() {
  local tool=$1 log errors file verdict
  shift
  log="$out/logs/$tool-$(basename "$1" .artifact.json)-$#.txt"
  errors=$(sanitize "$tool" "$log" "$@")
  for file; do
    if [ "$errors" != 0 ] && [ $# -gt 1 ]; then
      check "$tool" "$file"
      continue
    fi
    verdict=$(grep -F " $file" "$log" | sed -nE 's/.*launched ([a-z]+) .*/\1/p' || true)
    printf '%s\t%s\t%s\t%s\n' "$(basename "$file" .artifact.json)" "$errors" \
      "${verdict:-unfinished}" "$log"
  done
}

# Runs TOOL on the case of each planted FAULT, until it reports one in the words of
# PATTERN. Those cases have no loop, so their kernels end.
control() {
  local tool=$1 pattern=$2 fault artifact
  shift 2
  for fault; do
    artifact="$out/controls/$fault.artifact.json"
    tilefuzz compile "$root/compiler/test/faults/$fault.tile" --fault "$fault" \
      --emit artifact -o "$artifact" || continue
    sanitize "$tool" "$out/logs/$tool-$fault.txt" "$artifact" >/dev/null
    if grep -qE "$pattern" "$out/logs/$tool-$fault.txt"; then
      echo "$tool reports the planted fault $fault"
      return
    fi
  done
  echo "$tool reports NONE of the planted faults $*, so it may not be watching"
  return 1
}

controls() {
  local status=0
  control racecheck 'Race reported|hazard detected' \
    read-barrier-dropped branch-barrier-dropped || status=1
  control memcheck 'Invalid __(global|shared)__|[Mm]isaligned' \
    alignment-overstated scratch-too-small || status=1
  return $status
}

# The emulator keeps a kernel that faults or hangs from being saved.
tilefuzz fuzz --count "$count" --seed "$seed" --all-passes --vary 0 --device emulator \
  --no-minimize --save-artifacts --out "$out/campaign" >"$out/logs/campaign.txt" 2>&1 || true
files=("$out/campaign/artifacts"/*.artifact.json)
status=0
if [ ! -e "${files[0]}" ]; then
  cat "$out/logs/campaign.txt" >&2
  exit 3
elif [ ${#files[@]} != "$count" ]; then
  echo "only ${#files[@]} of $count programs gave a kernel to launch: see $out/logs/campaign.txt"
  status=1
fi

controls >"$out/controls.txt" &
controlling=$!
batches=()
share=$(((2 * ${#files[@]} + jobs - 1) / jobs))
for tool in memcheck racecheck; do
  for ((first = 0; first < ${#files[@]}; first += share)); do
    port=$((port + 10))
    check $tool "${files[@]:first:share}" >>"$out/$tool.tsv" &
    batches+=($!)
  done
done
wait "${batches[@]}" || status=1
for tool in memcheck racecheck; do
  awk -F '\t' -v tool=$tool -v all=${#files[@]} '
    $2 == "0" && $3 == "pass" { clean++; next }
    { printf "  %s: %s errors, %s; see %s\n", $1, $2, $3, $4 }
    END { printf "%s: %d of %d programs are clean and right\n", tool, clean, all; exit clean != all }
  ' "$out/$tool.tsv" || status=1
done

wait $controlling || status=1
cat "$out/controls.txt"
exit $status
