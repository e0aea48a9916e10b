# The web page, driven through a real browser.
if ! command -v chromium >/dev/null; then
  admin=$([ "$(id -u)" = 0 ] || echo sudo)
  $admin apt-get update -qq
  $admin env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends chromium
fi
.venv/bin/python -m pytest -q tests/browser
