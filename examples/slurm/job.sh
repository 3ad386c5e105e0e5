#!/bin/bash
#SBATCH --ntasks=64 --time=12:00:00 --signal=B:USR1@1800
# Runs the server and the search on the job's first node, and one worker for each task: sbatch job.sh study.yaml
# It needs nats-server 2.10, for sync_interval, which writes each result through to the disk.
# The study has evaluate: {workers: 64, async: true, ...}.
study=${1:-study.yaml}
saved=${study%.*}.queue.tar
server= workers= run= cancelled=

fail() { echo "$1" >&2; exit 1; }
alive() { kill -0 "$1" 2>/dev/null; }

# The server gets a private folder on this node's own disk, as JetStream requires. If /tmp is not local, name a folder that is.
dir=$(mktemp -d "${SLURM_TMPDIR:-/tmp}/paretogen.XXXXXX") || exit
trap 'rm -rf "$dir"' EXIT
mkdir "$dir/store"
[ ! -e "$saved" ] || tar -xf "$saved" -C "$dir/store" || fail "Cannot unpack $saved."
# The token is new for each job, and is only ever in the environment.
secret=$(openssl rand -hex 16) || exit
export NATS_TOKEN=t$secret
cat > "$dir/nats.conf" <<'END'
authorization { token: $NATS_TOKEN }
jetstream { store_dir: "store", sync_interval: always }
END

# The server picks a free port, and keeps it if it has to be started again.
port=-1
serve() {
  rm -f "$dir"/*.ports
  (cd "$dir" && exec nats-server -c nats.conf -p "$port" --ports_file_dir .) &
  server=$!
  for _ in {1..600}; do
    found=$(grep -Ehos ':[0-9]+"' "$dir"/*.ports | head -n 1 | tr -d ':"')
    [ -z "$found" ] || { port=$found; return; }
    alive "$server" || break
    sleep 0.1
  done
  fail "The NATS server did not start."
}

# Results that the run has not collected wait beside the study for the next job.
finish() {
  kill "$run" "$workers" "$server" 2>/dev/null
  wait "$server"
  tar -cf "$saved.$$" -C "$dir/store" --exclude='paretogen-*-jobs' . && mv "$saved.$$" "$saved" ||
    fail "Cannot write $saved. The queue is left in $dir on $(hostname)."
  rm -rf "$dir"
}
trap finish EXIT
serve

url=nats://$(hostname):$port
srun paretogen worker "$study" --nats "$url" &
workers=$!
paretogen run "$study" --nats "$url" &
run=$!
trap 'kill "$run"' USR1 # the time limit is near
trap cancelled=yes TERM # Slurm sends this to every process, the server included

while alive "$run" && alive "$workers"; do
  alive "$server" || serve
  sleep 1
done
alive "$workers" || echo "The workers have ended, so the job stops." >&2
kill "$run" 2>/dev/null
[ "$cancelled" ] || kill "$workers" 2>/dev/null # a second signal would abandon evaluations
for _ in {1..20}; do # the last results come in
  alive "$server" || serve
  alive "$run" || alive "$workers" || break
  sleep 1
done
wait "$run"
