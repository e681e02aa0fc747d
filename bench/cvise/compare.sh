#!/bin/bash
# Reduces one Triton crash with tilefuzz, and its printed kernel with C-Vise.
#   compare.sh PYTHON CASE.tile TEXT FOLDER [SECONDS]
# TEXT is a part of the error. PYTHON holds Triton 3.3 or later; tilefuzz and
# cvise must be on PATH. Both results are left in FOLDER.
set -euo pipefail
here=$(realpath "$(dirname "$0")")
python=$1
case=$2
folder=$(realpath -m "$4")
mkdir -p "$folder"
printf %s "$3" >"$folder/text"
: >"$folder/calls"

tilefuzz minimize "$case" --target "triton:$python" --device none -j 1 --json \
  -o "$folder/minimal.tile" >"$folder/tilefuzz.json"
# The compile fails, but the kernel is printed.
tilefuzz compile "$case" --target "triton:$python" --emit triton -o "$folder/printed.py" || true

cd "$folder"
cp printed.py kernel.py
printf '#!/bin/bash\nexec %q %q %q\n' "$python" "$here/compile_kernel.py" "$folder" >test.sh
chmod +x test.sh
timeout "${5:-900}" cvise --not-c --n 1 --tidy ./test.sh kernel.py >cvise.log 2>&1 || true

jq -r '"tilefuzz: \(.original_ops) ops to \(.ops), in \(.tests) compiler calls"' tilefuzz.json
echo "C-Vise: $(wc -l <calls) compiler calls, which left:"
cat kernel.py
