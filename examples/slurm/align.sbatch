#!/bin/bash
# Aligns a corpus with a Slurm array job, and then merges the shards' reports.
#
#   sbatch --array=1-20 align.sbatch CORPUS OUTDIR [options of taualign align]
#
# The array must run from 1. To repeat only some of its tasks, say how many
# there were:  SHARDS=20 sbatch --array=3,7 align.sbatch CORPUS OUTDIR
# TAUALIGN names the program if it is not on PATH.
#
# A task that is killed, pre-empted or requeued carries on where it stopped.
#
#SBATCH --job-name=taualign
#SBATCH --cpus-per-task=4
#SBATCH --mem=2G
#SBATCH --time=02:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --output=taualign-%A-%a.log
set -euo pipefail

if (($# < 2)) || [[ -z ${SLURM_ARRAY_TASK_ID:-} ]]; then
	echo "usage: sbatch --array=1-N align.sbatch CORPUS OUTDIR [options of taualign align]" >&2
	exit 2
fi
corpus=$1 outdir=$2
shift 2
taualign=${TAUALIGN:-taualign}
shards=${SHARDS:-$SLURM_ARRAY_TASK_COUNT}

# The first task books the merge for when they have all ended. If it is requeued
# it books a second one, which does no harm.
if ((SLURM_ARRAY_TASK_ID == ${SLURM_ARRAY_TASK_MIN:-1})); then
	printf '#!/bin/bash\nexec %q merge --shards %q -- %q\n' "$taualign" "$shards" "$outdir" |
		sbatch --job-name=taualign-merge --dependency="afterany:$SLURM_ARRAY_JOB_ID" \
			--partition="$SLURM_JOB_PARTITION" ${SLURM_JOB_ACCOUNT:+--account="$SLURM_JOB_ACCOUNT"} \
			--mem=2G --time=00:10:00 --open-mode=append --output="taualign-$SLURM_ARRAY_JOB_ID-merge.log" ||
		echo "Could not book the merge; when the array has ended, run: $taualign merge $outdir" >&2
fi

exec "$taualign" align "$@" --output "$outdir" --shard "$SLURM_ARRAY_TASK_ID/$shards" \
	--jobs "${SLURM_CPUS_PER_TASK:-1}" -- "$corpus"
