#!/usr/bin/env bash
# Runs one docdyn command across a Slurm allocation, with a worker per task:
#
#   sbatch --nodes=4 --cpus-per-task=32 docdyn.sbatch run corpus.jsonl --out results
#
# Every node must see the working folder, and have the programs on PATH.
#
#   DOCDYN_RESUME=JOB_ID  go on with the work of a job that was cut short
#   DOCDYN_HOST=NAME      the first node's name on the network, if not its hostname
#   DOCDYN_MAX_WAIT=120   the seconds that the study may wait for workers or disk
#
#SBATCH --job-name=docdyn
#SBATCH --cpus-per-task=4
#SBATCH --no-kill
#SBATCH --open-mode=append
set -euo pipefail

die() {
  echo "docdyn.sbatch: $1" >&2
  exit "${2:-1}"
}

[[ -n ${SLURM_JOB_ID:-} && ${1:-} =~ ^(run|distances)$ ]] ||
  die "usage: sbatch [OPTIONS] docdyn.sbatch run|distances INPUT... --out PATH [FLAGS]" 2
for program in docdyn docdyn-coordinator docdyn-worker openssl; do
  command -v "$program" >/dev/null || die "$program is not on PATH"
done

# A requeued job keeps its id, and so finds its own state.
study=${DOCDYN_RESUME:-$SLURM_JOB_ID}
state=$PWD/docdyn-state-$study
host=${DOCDYN_HOST:-$(hostname)}
if [[ ! -d $state ]]; then
  [[ -z ${DOCDYN_RESUME:-} ]] || die "there is no $state to resume"
  mkdir -m 700 "$state"
fi
private=$(mktemp -d)

# Signalling srun would kill the workers, and log that as an error.
drain_workers() {
  squeue --noheader --steps --jobs="$SLURM_JOB_ID" --format='%j %i' |
    sed -n 's/^docdyn-worker //p' | xargs -r scancel --quiet --signal=INT
  timeout 5 tail --pid="$workers" --sleep-interval=0.1 -f /dev/null
}

finish() {
  local status=$?
  trap '' INT TERM
  [[ -z ${workers:-} ]] || drain_workers || true
  jobs -p | xargs -r kill 2>/dev/null || true
  wait
  rm -rf "$private"
  if ((status != 0)) && [[ $(ls "$state/data/jobs" 2>/dev/null) ]]; then
    echo "docdyn.sbatch: to go on, submit again with DOCDYN_RESUME=$study; or delete $state" >&2
  else
    rm -rf "$state"
  fi
}
trap finish EXIT
trap 'exit 143' INT TERM

# Other users share the network, so each run has its own key and tokens. Only
# the certificate, which is public, goes to the shared file system.
openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 365 \
  -subj /CN=docdyn -addext "subjectAltName=DNS:$host,DNS:localhost" \
  -keyout "$private/tls.key" -out "$state/tls.crt" 2>"$private/openssl.log" ||
  die "cannot make a certificate: $(<"$private/openssl.log")"
DOCDYN_CLIENT_TOKEN=$(openssl rand -hex 16)
DOCDYN_WORKER_TOKEN=$(openssl rand -hex 16)
export DOCDYN_CLIENT_TOKEN DOCDYN_WORKER_TOKEN DOCDYN_TLS_CA=$state/tls.crt
unset DOCDYN_TOKEN_FILE DOCDYN_CLIENT_TOKEN_FILE DOCDYN_WORKER_TOKEN_FILE
# A site's web proxy does not lead to its compute nodes.
export no_grpc_proxy=$host
# An allocation is billed while it idles, and the study can be resumed.
export DOCDYN_MAX_WAIT=${DOCDYN_MAX_WAIT:-120}

touch "$private/log"
docdyn-coordinator --data-dir "$state/data" --listen 0.0.0.0:0 \
  --threads "$SLURM_CPUS_ON_NODE" --tls-cert "$state/tls.crt" --tls-key "$private/tls.key" \
  2> >(trap '' INT TERM && exec tee "$private/log" >&2) &
coordinator=$!
until [[ $(<"$private/log") =~ event=listening\ address=\"[^\"]*:([0-9]+)\" ]]; do
  kill -0 "$coordinator" 2>/dev/null || die "the coordinator did not start"
  sleep 0.1
done
port=${BASH_REMATCH[1]}

# The study goes on while any worker is left.
cpus=${SLURM_CPUS_PER_TASK:-1}
srun --quiet --export=ALL --cpus-per-task="$cpus" --kill-on-bad-exit=0 --wait=0 --no-kill \
  docdyn-worker --coordinator "$host:$port" --threads "$cpus" &
workers=$!

docdyn "$@" --coordinator "localhost:$port" --request-id "slurm-$study" &
client=$!

while kill -0 "$client" 2>/dev/null; do
  for server in "$coordinator" "$workers"; do
    kill -0 "$server" 2>/dev/null ||
      die "the coordinator, or the last worker, ended before the study did"
  done
  sleep 0.2
done
wait "$client"
