# The built wheel runs in a clean environment, outside the checkout.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
.venv/bin/python -m build --outdir "$scratch/dist" . >"$scratch/build.log" 2>&1 ||
  { cat "$scratch/build.log"; exit 1; }
cd "$scratch"
python3 -m venv clean
clean/bin/python -m pip install -q dist/*.whl
export ROLLBOOK_CACHE="$scratch/cache"
clean/bin/rollbook demo >demo.log
clean/bin/rollbook -c copy.rollbook restore rollbook-demo/history.jsonl
clean/bin/rollbook -c copy.rollbook verify
