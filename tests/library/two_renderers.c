/* Two renderers work at once, each on its own thread, and must give the bits that each gives alone. This is a
 * plain program, since Criterion cannot run under ThreadSanitizer. Its arguments are the files of a scene. */
#include <raysplit/raysplit.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct task {
    rs_text_list files;
    const char *seed, *output;
    const rs_frame *frame;
} task;

static void *render(void *argument) {
    task *job = argument;
    rs_error error = {.size = sizeof error};
    rs_editable_scene *scene = NULL;
    rs_renderer *renderer = NULL;
    const rs_frame *first = NULL;
    const rs_scene_request files = {.size = sizeof files, .files = job->files};
    const rs_renderer_request request = {.size = sizeof request, .threads = 2};
    if (!(rs_scene_create(&scene, &error) && rs_scene_read(scene, &files, &error) &&
          rs_renderer_open(&request, &renderer, &error) && rs_render(renderer, scene, NULL, &first, &error) &&
          rs_scene_set(scene, "render", "seed", job->seed, &error) &&
          rs_render(renderer, scene, NULL, &job->frame, &error) &&
          rs_frame_save(renderer, job->frame, job->output, (rs_array){0}, &error))) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
    rs_frame_free(first);
    rs_renderer_close(renderer);
    rs_scene_destroy(scene);
    return NULL;
}

static bool same_color(const rs_frame *a, const rs_frame *b) {
    const rs_frame_channel *first = a->channels.data, *second = b->channels.data;
    return memcmp((const char *)first->values, (const char *)second->values,
                  sizeof(float[4]) * a->width * a->height) == 0;
}

int main(int argc, char **argv) {
    const rs_text_list files = {(const char *const *)argv + 1, (size_t)argc - 1};
    task together[2] = {{files, "1", "first.png", NULL}, {files, "2", "second.exr", NULL}};
    task alone[2] = {together[0], together[1]};
    pthread_t other;
    if (pthread_create(&other, NULL, render, &together[1]) != 0)
        return 1;
    render(&together[0]);
    pthread_join(other, NULL);
    bool passed = !same_color(together[0].frame, together[1].frame);
    for (int i = 0; i < 2; i++) {
        render(&alone[i]);
        passed = passed && same_color(together[i].frame, alone[i].frame);
        rs_frame_free(alone[i].frame);
        rs_frame_free(together[i].frame);
    }
    puts(passed ? "Each renderer gives its own bits" : "FAILED: the renderers affect each other");
    return !passed;
}
