#!/bin/sh
# Made the files beside it, with the `tilefuzz` of commit 2958511. They stand for
# what users have stored, so they are never made again by a later one.
# The path of the checkout was then cut from the logs.
#   make.sh TILEFUZZ CASES    CASES is compiler/test/faults
set -eu
tilefuzz=$1
mkdir cases
cp "$2/fp8-pad-assert.tile" "$2/negate-by-subtraction.tile" cases
night() {
  "$tilefuzz" fuzz -j 1 --seed 1 --vary 0 --device emulator --fault fp8-pad-assert,negate-by-subtraction "$@" || [ $? = 1 ]
}

night --count 1 --from cases --out campaign
for finding in campaign/findings/*; do
  "$tilefuzz" findings mark "$finding" --link "https://example.org/${finding##*/}" --known known.txt
done
night --count 2 --known known.txt --out campaign
night --count 0 --from cases/negate-by-subtraction.tile --no-minimize --out waiting
"$tilefuzz" merge campaign --known known.txt --out merged || [ $? = 1 ]
"$tilefuzz" compile cases/negate-by-subtraction.tile --emit artifact -o case.artifact.json
"$tilefuzz" findings list --out campaign --json >list.json
rm -r cases
