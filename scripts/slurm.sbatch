#!/usr/bin/env bash
# Runs `splatwing generate` or `rerender` as a job array, each task writing one part. See docs/clusters.md.
#
#     sbatch --array=0-63 scripts/slurm.sbatch generate builtin:train -o corpus --trajectories 1000
#
#SBATCH --job-name=splatwing
#SBATCH --array=0-15
#SBATCH --nodes=1
#SBATCH --gres=gpu:1
#SBATCH --cpus-per-task=16
#SBATCH --mem=16G
#SBATCH --time=04:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

fail() {
    echo "splatwing: $*" >&2
    exit 2
}

[[ ${SLURM_ARRAY_TASK_ID:-} ]] || fail "This is a job array; submit it with sbatch --array=0-15."
# Tasks that are submitted again on their own must still know how many parts there are.
if [[ ! ${SPLATWING_PARTS:-} ]] && ((SLURM_ARRAY_TASK_MAX + 1 != SLURM_ARRAY_TASK_COUNT)); then
    fail "The array does not run from 0 without gaps; set SPLATWING_PARTS to the number of parts."
fi
# Slurm runs a copy of this script, so it cannot find the program by its own place.
program=${SPLATWING_PROGRAM:-$(command -v splatwing || echo build/splatwing)}
command -v "$program" >/dev/null || fail "$program is not there; set SPLATWING_PROGRAM to the program's path."

exec "$program" "$@" --shard "$SLURM_ARRAY_TASK_ID/${SPLATWING_PARTS:-$SLURM_ARRAY_TASK_COUNT}" \
    --threads "${SLURM_CPUS_PER_TASK:-1}"
