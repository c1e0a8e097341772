#!/bin/sh
# Renders one image as a Slurm job array, and merges it in a job that waits for the array.
#
#   configs/slurm.sh SHARDS OUTPUT SCENE... [options of render]
#   configs/slurm.sh 64 hall.exr hall.ini configs/final.ini --size 3840x2160
#
# Parts, checkpoints and logs go to the folder OUTPUT.shards, which every node must see. A task that is
# preempted, loses its node or nears its time limit goes back to the queue, and resumes from its checkpoint.
# Submitting again also resumes, and a higher --samples extends.
#
# RENDER names the program, and SBATCH_OPTIONS adds to sbatch's: '--partition gpu --gpus 1 --time 4:00:00'.
set -eu

# Run as a task of the array. The render is in the background, so that this shell can pass signals on.
shard() {
    folder=$1
    shift
    "$RENDER" "$@" --shard "$SLURM_ARRAY_TASK_ID/$RAYSPLIT_SHARDS" \
        --checkpoint "$folder/{shard}.checkpoint" -o "$folder/{shard}.part" &
    render=$!
    trap 'kill -TERM "$render"' TERM
    trap 'out_of_time=1; kill -TERM "$render"' USR1
    out_of_time=0
    status=0
    wait "$render" || status=$?
    # A signal ends the wait early, while the checkpoint is still being saved.
    while kill -0 "$render" 2>/dev/null; do
        status=0
        wait "$render" || status=$?
    done
    # 137 is SIGKILL, as from a node that ran short of memory; that is tried again only a few times.
    if { [ "$status" -ne 0 ] && [ "$out_of_time" -eq 1 ]; } ||
        { [ "$status" -eq 137 ] && [ "${SLURM_RESTART_COUNT:-0}" -lt 3 ]; }; then
        scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
    fi
    exit "$status"
}

# Names the parts by number, so that those of an earlier run with more shards are left out.
merge() {
    folder=$1
    set -- -o "$2"
    for number in $(seq "$RAYSPLIT_SHARDS"); do
        set -- "$@" "$folder/$number.part"
    done
    exec "$RENDER" merge "$@"
}

submit() {
    RAYSPLIT_SHARDS=$1
    output=$2
    folder=$2.shards
    shift 2
    RENDER=$(command -v "${RENDER:-render}") || {
        echo "$0: cannot find the render program; set RENDER" >&2
        exit 2
    }
    export RENDER RAYSPLIT_SHARDS
    mkdir -p "$folder"
    # shellcheck disable=SC2086 # The options are words.
    array=$(sbatch --parsable --job-name raysplit --array "1-$RAYSPLIT_SHARDS" --exclusive --requeue \
        --signal B:USR1@60 --output "$folder/%a.log" --open-mode append ${SBATCH_OPTIONS:-} \
        "$0" --as-shard "$folder" "$@")
    # It runs however the tasks end, so that its log names the parts that are missing or unfinished.
    # shellcheck disable=SC2086
    merger=$(sbatch --parsable --job-name raysplit-merge --dependency "afterany:${array%%;*}" --requeue \
        --output "$folder/merge.log" --open-mode append ${SBATCH_OPTIONS:-} "$0" --as-merge "$folder" "$output")
    echo "Job ${array%%;*} renders $RAYSPLIT_SHARDS shards, and job ${merger%%;*} merges them into $output"
}

case ${1:-} in
--as-shard) shift && shard "$@" ;;
--as-merge) shift && merge "$@" ;;
*[!0-9]* | '') false ;;
*) [ $# -ge 3 ] ;;
esac || {
    echo "Usage: $0 SHARDS OUTPUT SCENE... [options of render]" >&2
    exit 2
}
submit "$@"
