#!/usr/bin/env bash
# Runs a command with a throwaway PostgreSQL server on loopback, named in $TEST_POSTGRESQL_URL.
set -euo pipefail

compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || bash "$(dirname "$0")/apt.sh" postgresql
bin=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)
port=${TEST_POSTGRESQL_PORT:-$(python3 -c 'import socket; s = socket.create_server(("127.0.0.1", 0)); print(s.getsockname()[1])')}
data=$(mktemp -d)

# The server refuses to run as root.
owner=()
if [ "$(id -u)" = 0 ]; then
    chown postgres "$data"
    owner=(runuser -u postgres --)
fi
server() { (cd "$data" && "${owner[@]}" "$bin/$1" "${@:2}" >/dev/null); }

server initdb --pgdata="$data/db" --username=postgres --auth=trust --encoding=UTF8 --no-sync
trap 'server pg_ctl stop --pgdata="$data/db" --mode=immediate; rm -rf "$data"' EXIT
server pg_ctl start --wait --pgdata="$data/db" --log="$data/log" \
    --options="-h 127.0.0.1 -p $port -k $data -c fsync=off"
TEST_POSTGRESQL_URL="postgresql://postgres@127.0.0.1:$port/postgres" "$@"
