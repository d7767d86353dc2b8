#!/bin/bash
# Runs align.sbatch on a one-node Slurm of its own, kills and requeues a task,
# and compares the result with that of a single run. It takes about a minute.
#
#   apt-get install slurmctld slurmd slurm-client munge iproute2
#   sudo examples/slurm/test.sh [TAUALIGN]
#
# The daemons run in a network namespace that has only loopback, with their own
# key and state, so they meet no Slurm that the machine may have.
set -euo pipefail

if [[ ${TAUALIGN_TEST_NAMESPACE:-} != yes ]]; then
	TAUALIGN_TEST_NAMESPACE=yes exec unshare --net "$0" "$@"
fi
ip link set lo up
# Slurm resolves names only if the machine has an address other than 127.0.0.1.
ip address add 127.0.0.2/8 dev lo

here=$(cd "$(dirname "$0")" && pwd)
top=$here/../..
work=$(mktemp -d)
chmod 755 "$work"
export SLURM_CONF=$work/slurm.conf TAUALIGN=$work/taualign
daemons=()

finish() {
	local status=$?
	if ((${#daemons[@]} > 0)); then
		timeout 10 scancel --me 2>/dev/null || true
		kill "${daemons[@]}" 2>/dev/null || true
		wait
	fi
	if ((status == 0)); then rm -rf "$work"; else echo "FAILED; the logs are in $work" >&2; fi
}
trap finish EXIT

# await WHAT COMMAND... repeats the command until it succeeds, for up to five minutes.
await() {
	local what=$1 deadline=$((SECONDS + 300))
	shift
	until "$@"; do
		((SECONDS < deadline)) || { echo "Gave up waiting for $what." >&2; exit 1; }
		sleep 0.05
	done
}

if (($# > 0)); then cp "$1" "$TAUALIGN"; else go -C "$top" build -o "$TAUALIGN" .; fi
cd "$work"

files=1500
mkdir "my corpus" state spool
cp "$top"/testdata/austen.{wav,txt} .
for ((i = 0; i < files; i++)); do
	ln austen.wav "my corpus/$i.wav"
	ln austen.txt "my corpus/$i.txt"
done
ln austen.wav "my corpus/untranscribed.wav"

node=$(hostname -s)
cat >slurm.conf <<END
ClusterName=taualign
SlurmctldHost=$node(127.0.0.1)
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=$work/munge.socket,cred_expire=5
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
SelectType=select/cons_tres
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=2,batch_sched_delay=0
NodeName=$node NodeAddr=127.0.0.1 CPUs=2 RealMemory=8192
PartitionName=main Nodes=$node Default=YES
END

mungekey --create --keyfile=munge.key
munged --foreground --key-file="$work/munge.key" --socket="$work/munge.socket" \
	--pid-file="$work/munged.pid" --seed-file="$work/munged.seed" &>munged.log &
daemons+=($!)
await munged test -S munge.socket
slurmctld -D &>slurmctld.log &
daemons+=($!)
slurmd -D &>slurmd.log &
daemons+=($!)
node_is_idle() { [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]]; }
await "the node" node_is_idle

# Task 3 is held back, so that the array is still open when task 2 is requeued.
job=$(sbatch --parsable --hold --array=1-3 --cpus-per-task=1 "$here/align.sbatch" "my corpus" "in shards")
scontrol release "${job}_1,${job}_2"

is_under_way() { [[ -f $1 ]] && (($(wc -l <"$1") >= 20)); }
await "task 2" is_under_way "in shards/.taualign/journal-2-of-3"
# Slurm's own cancelling begins with SIGTERM, which would be too gentle a test.
task=$(squeue --noheader --jobs="${job}_2" --format=%A)
scontrol listpids "$task" | awk 'NR > 1 && $1 > 0 { print $1 }' | xargs kill -KILL
has_failed() { [[ $(squeue --noheader --states=all --jobs="${job}_2" --format=%T) == FAILED ]]; }
await "task 2 to die" has_failed
if "$TAUALIGN" merge "in shards" --shards 3; then exit 1; fi
test ! -e "in shards/taualign-report-2-of-3.tsv"
scontrol requeue "${job}_2"
scontrol release "${job}_3"

queue_is_empty() { local jobs; jobs=$(squeue --noheader) && [[ -z $jobs ]]; }
await "the array and the merge" queue_is_empty
tail -n +1 "taualign-$job-2.log" "taualign-$job-merge.log"
grep -q "An earlier run had aligned" "taualign-$job-2.log"

"$TAUALIGN" align "my corpus" -o whole 2>whole.log || (($? == 1))
diff -r --exclude='.taualign*' --exclude='taualign-report-*' whole "in shards"
test "$(wc -l <whole/taualign-report.tsv)" -eq $((files + 2))
echo "PASSED: $files outputs and the merged report equal those of a single run."
