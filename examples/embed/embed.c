/* Renders a mesh from memory with libraysplit, reads a pixel of the result, and saves it. */
#include <raysplit/raysplit.h>

#include <stdio.h>

static bool build_scene(rs_editable_scene *scene, rs_error *error) {
    static const float positions[] = {-1, 0, -1, 1, 0, -1, 1, 0, 1, -1, 0, 1, 0, 1.5F, 0};
    static const uint32_t triangles[] = {1, 0, 4, 2, 1, 4, 3, 2, 4, 0, 3, 4};
    const rs_mesh_arrays pyramid = {.size = sizeof pyramid,
                                    .vertex_count = 5,
                                    .triangle_count = 4,
                                    .positions = positions,
                                    .triangles = triangles};
    static const char *const keys[][3] = {
        {"material clay", "base_color", "0.8 0.3 0.1"},
        {"object pyramid", "material", "clay"},
        {"object floor", "shape", "quad"},
        {"object floor", "scale", "100"},
        {"world", "preset", "sky"},
        {"camera", "position", "3 2 4"},
        {"camera", "look_at", "0 0.6 0"},
        {"render", "width", "240"},
        {"render", "height", "160"},
        {"render", "samples", "16"},
        {"film", "passes", "depth"},
    };
    bool built = rs_scene_add_mesh(scene, "pyramid", &pyramid, error);
    for (size_t i = 0; built && i < sizeof keys / sizeof *keys; i++)
        built = rs_scene_set(scene, keys[i][0], keys[i][1], keys[i][2], error);
    return built;
}

static void print_centre(const rs_frame *frame) {
    const size_t pixel = (size_t)frame->height / 2 * frame->width + frame->width / 2;
    for (uint64_t i = 0; i < frame->channels.count; i++) {
        const rs_frame_channel *channel =
            (const void *)((const char *)frame->channels.data + i * frame->channels.stride);
        printf("%s at the centre:", channel->name);
        for (uint32_t j = 0; j < channel->components; j++)
            printf(" %.3f", channel->values[pixel * channel->components + j]);
        printf("\n");
    }
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "Usage: embed OUT.exr\n");
        return 2;
    }
    rs_error error = {.size = sizeof error};
    rs_editable_scene *scene = NULL;
    rs_renderer *renderer = NULL;
    const rs_frame *frame = NULL;
    const bool done = rs_scene_create(&scene, &error) && build_scene(scene, &error) &&
                      rs_renderer_open(NULL, &renderer, &error) &&
                      rs_render(renderer, scene, NULL, &frame, &error) &&
                      rs_frame_save(renderer, frame, argv[1], (rs_array){0}, &error);
    if (done)
        print_centre(frame);
    else
        fprintf(stderr, "%s\n", error.message);
    rs_frame_free(frame);
    rs_renderer_close(renderer);
    rs_scene_destroy(scene);
    return done ? 0 : 1;
}
