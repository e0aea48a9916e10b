# The store's tests, the racing writers and the interfaces, on Debian's PostgreSQL on loopback.
if ! compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null; then
  sudo=$([ "$(id -u)" = 0 ] || echo sudo)
  $sudo apt-get update -qq
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq postgresql >/dev/null
fi
bin=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)
data=$(mktemp -d)
echo s3cret-word >"$data/password"
as=()
if [ "$(id -u)" = 0 ]; then # PostgreSQL will not run as root
  chown -R postgres "$data"
  as=(runuser -u postgres --)
fi
port=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
trap '(cd / && "${as[@]}" "$bin/pg_ctl" -s -D "$data/db" -m immediate stop); rm -rf "$data"' EXIT
(
  cd /
  "${as[@]}" "$bin/initdb" -D "$data/db" -U gm -E UTF8 -A scram-sha-256 --pwfile "$data/password" >/dev/null
  "${as[@]}" "$bin/pg_ctl" -s -w -D "$data/db" -l "$data/log" -o "-h 127.0.0.1 -p $port -k $data" start
)
ROLLBOOK_TEST_SERVER="postgresql://gm:s3cret-word@127.0.0.1:$port/postgres" \
  .venv/bin/python -m pytest -q -k postgres
