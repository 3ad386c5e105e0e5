#!/bin/bash
#SBATCH --ntasks=64 --time=12:00:00 --signal=B:USR1@1800
# Runs the server and the search on the job's first node, and one worker for each task: sbatch job.sh study.yaml
# It needs nats-server 2.10, for sync_interval, which writes each result through to the disk.
# The study has evaluate: {workers: 64, async: true, ...}.
study=${1:-study.yaml}
saved=${study%.*}.queue.tar
server= workers= run= cancelled= killed=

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
# Whatever the site's defaults, the workers get the token, and one that leaves does not end the others.
srun --export=ALL --kill-on-bad-exit=0 --wait=0 paretogen worker "$study" --nats "$url" &
workers=$!
paretogen run "$study" --nats "$url" &
run=$!
trap 'kill "$run"' USR1 # the time limit is near
trap cancelled=yes TERM # the workers get it too, and at some sites every process does

while alive "$run" && alive "$workers"; do
  alive "$server" || serve
  sleep 1
done
alive "$workers" || echo "The workers have ended, so the job stops." >&2
if alive "$run"; then
  kill "$run"
else
  wait "$run"
  [ $? -le 128 ] || killed=yes
fi
# srun would pass on SIGTERM as SIGKILL, and a second signal would abandon evaluations.
[ "$cancelled" ] || scancel --signal=TERM "$SLURM_JOB_ID"

# The last results come in. Those that a killed run left in progress may take until Slurm's SIGTERM, 30 s before its SIGKILL.
seconds=20
while [ "$seconds" -gt 0 ] && { alive "$run" || alive "$workers"; }; do
  alive "$server" || serve
  sleep 1
  [[ $killed && ! $cancelled ]] || seconds=$((seconds - 1))
done
wait "$run"
