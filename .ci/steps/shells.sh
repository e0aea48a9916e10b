# Completion in zsh and fish, which `make test` skips where they are missing.
if ! { command -v zsh && command -v fish; } >/dev/null; then
  admin=$([ "$(id -u)" = 0 ] || echo sudo)
  $admin apt-get update -qq
  $admin env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends zsh fish
fi
.venv/bin/python -m pytest -q tests/cli/test_system_shells.py
