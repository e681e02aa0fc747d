#!/bin/sh
# A whole adapter, to copy for your own compiler. It needs jq. Try it with
#
#   tilefuzz fuzz --count 20 --target exec:harness/targets/example/adapter.sh
#
# Only `compile` has to change. Here tilefuzz's own compiler stands in for yours.
set -eu

# Reads a .tile case from the file $1 and prints an artifact for $arch, or
# explains on stderr and fails.
compile() {
  "$TILEFUZZ_BIN/tilefuzz" compile "$1" --arch "$arch" --emit artifact -o "$TMPDIR/saved.json" &&
    jq .artifact "$TMPDIR/saved.json"
}

field() { printf '%s\n' "$request" | jq -r ".$1"; }

while IFS= read -r request; do
  case $(field type) in
  hello)
    arch=$(field arch)
    echo '{"type": "hello", "protocol": 1, "name": "example", "release": "1.0"}'
    ;;
  compile)
    echo '{"type": "stage", "stage": "compile"}'
    field source >"$TMPDIR/case.tile"
    if compile "$TMPDIR/case.tile" >"$TMPDIR/artifact.json" 2>"$TMPDIR/errors"; then
      jq -c '{type: "artifact", artifact: .}' "$TMPDIR/artifact.json"
    else
      jq -Rsc '{type: "refused", verdict: "compile-error", message: .}' "$TMPDIR/errors"
    fi
    ;;
  esac
done
