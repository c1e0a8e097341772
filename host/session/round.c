#include "host/session/round.h"

#include "host/base/system.h"

#include <pthread.h>

/* Of several devices, each takes this much of its fair share of what is left, so that jobs shrink toward the
 * end and a wrong guess of speed costs little (guided self-scheduling: Polychronopoulos and Kuck 1987). */
#define GUIDED_SHARE 0.6

typedef struct device_task {
    struct round_state *round;
    worker *member;
    double speed;
    uint32_t *tiles;
    tile_job job;
    double job_progress; /* Samples of tiles. */
} device_task;

typedef struct round_state {
    device_group *group;
    film *sums;
    const round_plan *plan;
    device_task *tasks;
    size_t task_count;
    pthread_mutex_t lock; /* Guards the rest, and the group. */
    bool *claimed;        /* For each of the plan's tiles. */
    size_t first_free, free_count;
    double traced;
    bool stopped, failed;
    rs_error *error;
} round_state;

static double job_size(const tile_job *job) {
    return (double)job->count * (job->end_sample - job->first_sample);
}

static bool report_progress(void *context, double share) {
    device_task *own = context;
    round_state *round = own->round;
    pthread_mutex_lock(&round->lock);
    const double progress = fmax(own->job_progress, share * job_size(&own->job));
    round->traced += progress - own->job_progress;
    own->job_progress = progress;
    round->stopped = round->stopped || !round->plan->progress(round->plan->context, round->traced);
    const bool goes_on = !round->stopped;
    pthread_mutex_unlock(&round->lock);
    return goes_on;
}

static size_t fair_tiles(const round_state *round, const device_task *own) {
    double others = 0;
    for (const device_task *other = round->tasks; other < round->tasks + round->task_count; other++)
        others += other != own && !other->member->failed ? other->speed : 0;
    return others > 0
               ? (size_t)ceil(GUIDED_SHARE * (double)round->free_count * own->speed / (own->speed + others))
               : round->free_count;
}

/* Takes the first free tile, and others that share its window and its sample count. */
static bool claim_job(round_state *round, device_task *own) {
    const round_plan *plan = round->plan;
    const film *sums = round->sums;
    if (round->stopped || !round->free_count || own->member->failed)
        return false;
    while (round->claimed[round->first_free])
        round->first_free++;
    const uint32_t first = plan->tiles[round->first_free], across = sums->layout.across;
    tile_job *job = &own->job;
    *job = (tile_job){layout_window(&sums->layout, own->member->window_tiles, first),
                      own->tiles,
                      0,
                      sums->tiles[first].samples,
                      plan->end_sample,
                      plan->checks_noise,
                      report_progress,
                      own};
    const size_t most = fair_tiles(round, own);
    const uint32_t end =
        (job->window.y + job->window.height - 1) * across + job->window.x + job->window.width;
    for (size_t i = round->first_free; i < plan->count && job->count < most && plan->tiles[i] < end; i++) {
        const uint32_t tile = plan->tiles[i];
        if (!round->claimed[i] && sums->tiles[tile].samples == job->first_sample &&
            rect_contains(job->window, tile % across, tile / across)) {
            round->claimed[i] = true;
            own->tiles[job->count++] = tile;
        }
    }
    round->free_count -= job->count;
    own->job_progress = 0;
    return true;
}

/* The job's tiles stay claimed, and so are left for the next round. */
static void cope_with_failure(round_state *round, device_task *own, const rs_error *cause) {
    const uint32_t window_tiles = own->job.window.width * own->job.window.height;
    if (cause->kind == RS_ERROR_MEMORY && window_tiles > 1) {
        own->member->window_tiles = window_tiles / 2;
    } else if (!device_group_drop(round->group, own->member, cause)) {
        *round->error = *cause;
        round->failed = round->stopped = true;
    }
}

static void run_task(void *context, size_t index) {
    round_state *round = context;
    device_task *own = &round->tasks[index];
    pthread_mutex_lock(&round->lock);
    while (claim_job(round, own)) {
        pthread_mutex_unlock(&round->lock);
        rs_error cause = NO_ERROR;
        const bool traced = worker_trace(own->member, round->sums, &own->job, &cause);
        if (traced)
            report_progress(own, 1);
        pthread_mutex_lock(&round->lock);
        if (!traced)
            cope_with_failure(round, own, &cause);
    }
    pthread_mutex_unlock(&round->lock);
}

/* Until each device has been timed, all go by their plugins' guesses. */
static bool prepare_tasks(round_state *round) {
    const device_group *group = round->group;
    bool all_timed = true, allocated = true;
    for (size_t i = 0; i < group->workers.count; i++)
        all_timed &= group->workers.data[i].failed || group->workers.data[i].recent_work > 0;
    for (size_t i = 0; i < group->workers.count; i++) {
        worker *member = &group->workers.data[i];
        if (member->failed)
            continue;
        device_task *added = &round->tasks[round->task_count++];
        *added = (device_task){.round = round,
                               .member = member,
                               .speed = all_timed ? member->recent_work / fmax(member->recent_seconds, 1e-9)
                                                  : fmax(member->target.info.speed, 1),
                               .tiles = allocate_array(round->plan->count, sizeof *added->tiles)};
        allocated &= added->tiles != NULL;
    }
    return allocated;
}

bool round_run(device_group *group, film *sums, const round_plan *plan, rs_error *error) {
    round_state round = {.group = group,
                         .sums = sums,
                         .plan = plan,
                         .tasks = calloc(group->workers.count, sizeof *round.tasks),
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .claimed = calloc(plan->count, sizeof *round.claimed),
                         .free_count = plan->count,
                         .error = error};
    const bool prepared =
        (round.tasks && round.claimed && prepare_tasks(&round)) || FAIL_MEMORY(error, "the list of tiles");
    if (prepared)
        parallel_for((uint32_t)round.task_count, round.task_count, run_task, &round);
    for (size_t i = 0; i < round.task_count; i++)
        free(round.tasks[i].tiles);
    free(round.tasks);
    free(round.claimed);
    pthread_mutex_destroy(&round.lock);
    return prepared && !round.failed;
}
