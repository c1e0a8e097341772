#include "host/film/shard.h"

#include "host/base/number.h"

#include <stdlib.h>
#include <string.h>

/* A place among `count`, from 0. */
typedef struct rank {
    int64_t index, count;
} rank;

/* Leaves `value` as it is if the variable is not set. */
static bool read_variable(const char *name, int64_t *value, rs_error *error) {
    const char *text = getenv(name);
    return !text || (parse_integer(span_of(text), value) && *value >= 0 && *value <= INT32_MAX) ||
           FAIL_INPUT(error, "--shard auto: %s is '%.40s', not a count", name, text);
}

/* A batch script has SLURM_NTASKS too, but is one process however many tasks its job may start. Only srun
 * makes a numbered step; Slurm's own steps have numbers that are negative, or as large as 32 bits hold. */
static bool is_under_srun(void) {
    const char *text = getenv("SLURM_STEP_ID");
    int64_t step;
    return text && parse_integer(span_of(text), &step) && step >= 0 && step <= INT32_MAX;
}

/* mpirun's variables come first, because under Slurm its ranks inherit those of the script that started them.
 */
static bool read_task(rank *task, bool *found, rs_error *error) {
    const char *const launchers[][2] = {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                        {"PMI_RANK", "PMI_SIZE"},
                                        {"SLURM_PROCID", is_under_srun() && !getenv("SLURM_STEP_NUM_TASKS")
                                                             ? "SLURM_NTASKS"
                                                             : "SLURM_STEP_NUM_TASKS"}};
    for (size_t i = 0; i < sizeof launchers / sizeof *launchers; i++)
        if (getenv(launchers[i][0]) && getenv(launchers[i][1])) {
            *found = true;
            return read_variable(launchers[i][0], &task->index, error) &&
                   read_variable(launchers[i][1], &task->count, error);
        }
    *found = getenv("SLURM_JOB_ID") || getenv("SLURM_PROCID");
    return true;
}

static bool read_array(rank *element, bool *found, rs_error *error) {
    if (!getenv("SLURM_ARRAY_TASK_ID"))
        return true;
    *found = true;
    int64_t id = 0, first = 0, step = 1;
    element->count = 0;
    if (!read_variable("SLURM_ARRAY_TASK_ID", &id, error) ||
        !read_variable("SLURM_ARRAY_TASK_MIN", &first, error) ||
        !read_variable("SLURM_ARRAY_TASK_STEP", &step, error) ||
        !read_variable("SLURM_ARRAY_TASK_COUNT", &element->count, error))
        return false;
    int64_t last = first + (element->count - 1) * step;
    const int64_t even_last = last;
    if (!read_variable("SLURM_ARRAY_TASK_MAX", &last, error))
        return false;
    if (step == 0 || last != even_last || (id - first) % step != 0)
        return FAIL_INPUT(error, "--shard auto: the job array has gaps; give --shard K/N");
    element->index = (id - first) / step;
    return true;
}

/* Each element of a job array may have several tasks. */
static bool read_environment(rank *place, rs_error *error) {
    rank task = {0, 1}, element = {0, 1};
    bool found = false;
    if (!read_task(&task, &found, error) || !read_array(&element, &found, error))
        return false;
    *place = (rank){element.index * task.count + task.index, element.count * task.count};
    return found ||
           FAIL_INPUT(error, "--shard auto: neither Slurm nor mpirun started this process; give --shard K/N");
}

bool shard_parse(const char *text, shard *share, rs_error *error) {
    rank place = {0};
    const char *slash = strchr(text, '/');
    if (strcmp(text, "auto") == 0) {
        if (!read_environment(&place, error))
            return false;
    } else if (slash && parse_integer((span){text, slash}, &place.index) && place.index >= 0 &&
               parse_integer(span_of(slash + 1), &place.count)) {
        place.index--;
    } else {
        return FAIL_INPUT(error, "--shard: '%.80s' is not K/N, such as 1/8, or 'auto'", text);
    }
    if (place.index < 0 || place.index >= place.count || place.count > MAX_SHARDS)
        return FAIL_INPUT(error, "--shard: there is no shard %lld/%lld; K runs from 1 to N, and N to %u",
                          (long long)place.index + 1, (long long)place.count, MAX_SHARDS);
    *share = (shard){(uint32_t)place.index + 1, (uint32_t)place.count};
    return true;
}

/* Each run of `count` tiles gives one to every shard. The runs start at shards that follow the golden ratio,
 * so that no shard gets a column, whatever the image's width. */
uint32_t shard_of_tile(const film_layout *layout, uint32_t count, uint32_t tile) {
    const uint32_t place = (tile / layout->across - layout->tiles.y) * layout->tiles.width +
                           tile % layout->across - layout->tiles.x;
    const uint32_t turn = place / count * 2654435769U;
    return (place + (uint32_t)((uint64_t)turn * count >> 32)) % count + 1;
}
