#!/usr/bin/env bash
# Runs a command with TENFOLD_TEST_POSTGRES naming a scratch PostgreSQL on 127.0.0.1.
# It flushes its commits to disk only with DURABLE=on.
set -euo pipefail

# Debian keeps the server's programs off the PATH.
initdb=$(command -v initdb || find /usr/lib/postgresql -name initdb 2>/dev/null | sort -V | tail -n 1 || true)
[ -n "$initdb" ] || { echo "PostgreSQL is not installed (on Debian: apt-get install postgresql)" >&2; exit 1; }
bin=$(dirname "$initdb")
folder=$(mktemp -d /tmp/tenfold-postgres.XXXXXX)
port=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')

# PostgreSQL refuses to run as root.
if [ "$(id -u)" = 0 ]; then
  chown postgres "$folder"
  server() { (cd "$folder" && PATH=$PATH:/usr/sbin runuser -u postgres -- "$@"); }
else
  server() { "$@"; }
fi
trap 'server "$bin/pg_ctl" -D "$folder/data" -m immediate stop >/dev/null || true; rm -rf "$folder"' EXIT

server "$initdb" -D "$folder/data" -U tenfold -A trust -E UTF8 --no-locale --no-sync >/dev/null
server "$bin/pg_ctl" -D "$folder/data" -l "$folder/log" -w start \
  -o "-h 127.0.0.1 -p $port -k $folder -c fsync=${DURABLE:-off}" >/dev/null
TENFOLD_TEST_POSTGRES="postgresql://tenfold@127.0.0.1:$port/postgres" "$@"
