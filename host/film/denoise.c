#include "host/film/denoise.h"

#include "host/base/array.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static size_t shared_bytes(uint32_t width, uint32_t height) {
    return sizeof(denoise_request) + sizeof(float[DENOISE_INPUTS][4]) * width * height;
}

static bool map_file(denoiser *job, uint32_t width, uint32_t height) {
    job->bytes = shared_bytes(width, height);
    void *mapping = mmap(NULL, job->bytes, PROT_READ | PROT_WRITE, MAP_SHARED, job->file, 0);
    if (mapping == MAP_FAILED)
        return false;
    job->request = mapping;
    for (size_t i = 0; i < DENOISE_INPUTS; i++)
        job->inputs[i] = (float *)(job->request + 1) + 4 * i * width * height;
    return true;
}

bool denoiser_open(denoiser *job, uint32_t width, uint32_t height, rs_error *error) {
    *job = (denoiser){.file = memfd_create("raysplit-denoise", MFD_CLOEXEC)};
    if (job->file < 0 || ftruncate(job->file, (off_t)shared_bytes(width, height)) != 0 ||
        !map_file(job, width, height))
        return FAIL_RUNTIME(error, "cannot share memory with the denoiser: %s", strerror(errno));
    *job->request = (denoise_request){.width = width, .height = height, .threads = 1, .error = NO_ERROR};
    return true;
}

void denoiser_close(denoiser *job) {
    if (job->request)
        munmap(job->request, job->bytes);
    if (job->file >= 0)
        close(job->file);
}

/* Ctrl-C reaches the whole process group, and is for the first process to act on. */
static int start_worker(int file, pid_t *worker) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGINT);
    sigaddset(&blocked, SIGTERM);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, file, STDIN_FILENO);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &blocked);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    char name[] = "render", word[] = DENOISE_COMMAND;
    const int problem =
        posix_spawn(worker, "/proc/self/exe", &actions, &attributes, (char *[]){name, word, NULL}, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return problem;
}

static bool run_worker(denoiser *job, rs_error *error) {
    pid_t worker;
    const int problem = start_worker(job->file, &worker);
    if (problem)
        return FAIL_RUNTIME(error, "cannot start the denoiser: %s", strerror(problem));
    int status = 0;
    while (waitpid(worker, &status, 0) < 0 && errno == EINTR)
        continue;
    if (job->request->done)
        return true;
    *error = job->request->error;
    if (!error->kind)
        error_set(error, RS_ERROR_RUNTIME, "the denoiser ended early: %s",
                  WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it gave no reason");
    return false;
}

bool denoiser_check(rs_error *error) {
    denoiser job;
    const bool works = denoiser_open(&job, 0, 0, error) && run_worker(&job, error);
    denoiser_close(&job);
    return works;
}

bool denoiser_run(denoiser *job, uint32_t threads, float **result, rs_error *error) {
    const size_t pixels = (size_t)job->request->width * job->request->height;
    job->request->threads = threads;
    if (!run_worker(job, error))
        return false;
    *result = allocate_array(pixels, sizeof(float[3]));
    if (!*result)
        return FAIL_MEMORY(error, "the denoised image");
    for (size_t i = 0; i < pixels; i++)
        memcpy(*result + 3 * i, job->inputs[0] + 4 * i, sizeof(float[3]));
    return true;
}

bool denoiser_serve(rs_error *error) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    denoiser job = {.file = STDIN_FILENO};
    denoise_request request;
    if (pread(job.file, &request, sizeof request, 0) != (ssize_t)sizeof request ||
        lseek(job.file, 0, SEEK_END) != (off_t)shared_bytes(request.width, request.height) ||
        !map_file(&job, request.width, request.height))
        return FAIL_INPUT(error,
                          "'render " DENOISE_COMMAND "' is started by a render; set film.denoise instead");
    job.request->done = oidn_denoise(job.request, job.inputs, &job.request->error);
    denoiser_close(&job);
    return true;
}
