/* An edited scene gives the bits of one that is built afresh, and costs what the edit changes. */
#include "host/base/abi_array.h"
#include "host/library/library.h"
#include "tests/render/on_devices.h"

#include <math.h>

#define OK(call) cr_assert(call, "%s", error.message)

static rs_error error = {.size = sizeof error};
static rs_editable_scene *edited;
static rs_renderer *kept;
static unsigned short seed[3] = {18, 0, 0};

static rs_renderer *open_renderer(void) {
    const rs_renderer_request request = {sizeof request, 2, tested_device,
                                         .plugin_folders = {(const char *[]){PLUGIN_FOLDER}, 1}};
    rs_renderer *opened;
    OK(rs_renderer_open(&request, &opened, &error));
    return opened;
}

static void end(void) {
    rs_renderer_close(kept);
    rs_scene_destroy(edited);
    workspace_leave();
}

TestSuite(edits, .init = workspace_enter, .fini = end);

static const rs_frame *render_on(rs_renderer *renderer, uint32_t number) {
    const rs_override accelerator = {"", tested_accelerator};
    const rs_render_request request = {sizeof request, number, .overrides = ABI_ARRAY(&accelerator, 1)};
    const rs_frame *frame;
    OK(rs_render(renderer, edited, &request, &frame, &error));
    return frame;
}

/* Frees both frames. */
static void expect_same_bits(const rs_frame *first, const rs_frame *second, const char *after) {
    for (uint64_t i = 0; i < first->channels.count; i++) {
        const rs_frame_channel *own = &ABI_ELEMENT(rs_frame_channel, first->channels, i);
        const void *other = ABI_ELEMENT(rs_frame_channel, second->channels, i).values;
        const size_t bytes = sizeof(float) * own->components * first->width * first->height;
        cr_assert(!memcmp(own->values, other, bytes), "%s differs after %s", own->name, after);
    }
    rs_frame_free(first);
    rs_frame_free(second);
}

static void expect_fresh_bits(uint32_t number, const char *after) {
    rs_renderer *fresh = open_renderer();
    expect_same_bits(render_on(kept, number), render_on(fresh, number), after);
    rs_renderer_close(fresh);
}

static void set(const char *section, const char *key, const char *value) {
    OK(rs_scene_set(edited, section, key, value, &error));
}

/* A rippled sheet of 2 side^2 triangles. Under `fold` its first two rows meet, so their triangles have no
 * area. `tear` scatters its vertices. */
static void add_sheet(const char *name, uint32_t side, double phase, bool fold, double tear) {
    const size_t count = (size_t)(side + 1) * (side + 1);
    float(*positions)[3] = calloc(count, sizeof *positions), (*uvs)[2] = calloc(count, sizeof *uvs);
    uint32_t(*squares)[6] = calloc((size_t)side * side, sizeof *squares);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t row = i / (side + 1), column = i % (side + 1);
        const float u = uvs[i][0] = (float)column / (float)side;
        const float v = uvs[i][1] = (float)(fold && row == 0 ? 1 : row) / (float)side;
        memcpy(
            positions[i],
            (float[]){u - 0.5f + (float)(tear * erand48(seed)), v, (float)(0.1 * sin(9 * u + 5 * v + phase))},
            sizeof *positions);
        if (row < side && column < side)
            memcpy(squares[row * side + column],
                   (uint32_t[]){i, i + 1, i + side + 2, i, i + side + 2, i + side + 1}, sizeof *squares);
    }
    const rs_mesh_arrays mesh = {sizeof mesh,
                                 .vertex_count = count,
                                 .triangle_count = 2 * (size_t)side * side,
                                 .positions = *positions,
                                 .triangles = *squares,
                                 .uvs = *uvs};
    OK(rs_scene_add_mesh(edited, name, &mesh, &error));
    free(positions);
    free(uvs);
    free(squares);
}

static void place(const char *section, double x) {
    const affine map =
        affine_from_parts((double[]){1, 1, 1}, (double[]){0, 360 * erand48(seed), 20 * erand48(seed)},
                          (double[]){x, 0, erand48(seed)});
    double numbers[16] = {[15] = 1};
    memcpy(numbers, map.rows, sizeof map.rows);
    OK(rs_scene_set_numbers(edited, section, "matrix", numbers, 16, &error));
}

/* The box stands on the floor, so their faces coincide. */
static void begin(void) {
    put_text(
        "a.ini",
        "[render]\nwidth=32\nheight=24\nsamples=2\n[film]\npasses=depth object_id\n[world]\ncolor=0.5\n"
        "[camera]\nposition=0 1.5 4\nlook_at=0 0.4 0\n[light key]\ntype=sphere\nradius=0.2\nposition=1 3 1\n"
        "[texture picture]\nfile=picture.png\n[material paint]\nbase_color_texture=picture\n"
        "[material glass]\ntransmission=1\n[volume smoke]\ngrid=smoke.nrrd\nscattering=2\n"
        "[object box]\nshape=cube\ntranslate=-1.2 0.5 0\nmaterial=glass\n[object "
        "floor]\nshape=quad\nscale=8\n"
        "[object flag]\nmaterial=paint\n[object wall]\ntranslate=1 0 -1\nmaterial=paint\n");
    put_text("smoke.nrrd",
             "NRRD0004\ntype: float\ndimension: 3\nsizes: 2 2 2\nencoding: ascii\n\n0 1 2 3 4 5 6 7\n");
    put_text("sky.ini",
             "[render]\nwidth=256\nheight=128\nsamples=1\n[world]\npreset=studio\n[camera]\ntype=latlong\n");
    RENDER("sky.ini", "-o", "picture.png", "-o", "sky.exr");
    OK(rs_scene_create(&edited, &error) &&
       rs_scene_read(edited,
                     &(rs_scene_request){sizeof(rs_scene_request), .files = {(const char *[]){"a.ini"}, 1}},
                     &error));
    add_sheet("flag", 8, 0, true, 0);
    add_sheet("wall", 12, 1, false, 0);
    kept = open_renderer();
    rs_frame_free(render_on(kept, 1));
}

TEST_EVERYWHERE(edits, keys_in_any_order_give_fresh_bits) {
    static const char *const edits[][3] = {
        {"object flag", "rotate", "0 170 10"},  {"object box", "translate", "-0.8 0.5 0.5"},
        {"material paint", "roughness", "0.2"}, {"material paint", "normal_texture", "picture.png"},
        {"material paint", "emission", "0.5"},  {"texture picture", "uv_scale", "3"},
        {"world", "image", "sky.exr"},          {"world", "strength", "2"},
        {"light key", "position", "-1 2 1"},    {"object floor", "scale", "1e6"},
        {"object box", "interior", "smoke"},    {"object wall", "smooth", "true"},
        {"object wall", "material", "glass"},   {"camera", "fov", "30"}};
    begin();
    bool is_set[COUNT_OF(edits)] = {0};
    for (size_t step = 0; step < 2 * COUNT_OF(edits); step++) {
        const size_t i = step < COUNT_OF(edits) ? step : (size_t)nrand48(seed) % COUNT_OF(edits);
        is_set[i] = !is_set[i];
        set(edits[i][0], edits[i][1], is_set[i] ? edits[i][2] : NULL);
        if (strcmp(tested_device, "cpu") == 0 || step % 7 == 6)
            expect_fresh_bits(1, edits[i][1]);
        else
            rs_frame_free(render_on(kept, 1));
    }
}

TEST_EVERYWHERE(edits, meshes_that_come_go_move_and_deform_give_fresh_bits) {
    begin();
    for (int step = 0; step < 5; step++) {
        add_sheet("flag", 8, step, step % 2, step == 4);
        place("object wall", 1);
        expect_fresh_bits(1, "deforming");
    }
    add_sheet("large", 128, 0, false, 0);
    place("object large", 0.5);
    rs_frame_free(render_on(kept, 1));
    OK(rs_scene_remove(edited, "object box", &error));
    place("object large", 0);
    expect_fresh_bits(1, "renumbering");
    OK(rs_scene_remove(edited, "object large", &error));
    set("object cloud", "shape", "cube");
    set("object cloud", "material", "none");
    set("object cloud", "interior", "smoke");
    set("pose cloud 1", "translate", "-1 0.5 0");
    set("pose cloud 3", "translate", "1 0.5 0");
    rs_frame_free(render_on(kept, 3));
    expect_fresh_bits(2, "posing");
    /* Its grid has come along. */
    const rs_frame *posed = render_on(kept, 3);
    OK(rs_scene_remove(edited, "pose cloud 1", &error) && rs_scene_remove(edited, "pose cloud 3", &error));
    set("object cloud", "translate", "1 0.5 0");
    const rs_frame *still = render_on(kept, 1);
    expect_same_bits(posed, still, "its poses have become its place");
}

typedef struct cost {
    double built, refitted, uploaded, device_bytes;
} cost;

static double counter(const char *name) {
    const device *target = &device_group_leader(&kept->group)->target;
    rs_statistics statistics = {.size = sizeof statistics};
    target->plugin.read_statistics(target->handle, &statistics);
    for (uint64_t i = 0; i < statistics.counters.count; i++) {
        const rs_counter *each = &ABI_ELEMENT(rs_counter, statistics.counters, i);
        if (strcmp(each->group, "scene") == 0 && strcmp(each->name, name) == 0)
            return each->value;
    }
    cr_assert_fail("no counter %s", name);
    return 0;
}

static cost cost_of_render(void) {
    const cost before = {counter("portable_triangles_built"), counter("portable_triangles_refitted"),
                         counter("bytes_uploaded"), 0};
    rs_frame_free(render_on(kept, 1));
    return (cost){counter("portable_triangles_built") - before.built,
                  counter("portable_triangles_refitted") - before.refitted,
                  counter("bytes_uploaded") - before.uploaded, counter("geometry_bytes")};
}

Test(edits, cost_what_they_change) {
    tested_accelerator = "device.accelerator=portable";
    begin();
    set("object box", "material", NULL);
    set("world", "image", "sky.exr");
    add_sheet("large", 128, 0, false, 0);
    place("object large", 0);
    add_sheet("flag", 8, 1, false, 0);
    cr_assert(cost_of_render().uploaded > 1 << 21);

    set("material paint", "base_color", "1 0 0");
    set("light key", "radiance", "5");
    set("world", "rotation", "90");
    const cost tables = cost_of_render();
    cr_assert(tables.built == 0 && tables.refitted == 0 && tables.uploaded < 1 << 16, "%g", tables.uploaded);

    place("object large", 1);
    const cost moved = cost_of_render();
    cr_assert(moved.built == 0 && moved.refitted == 0 && moved.uploaded < tables.uploaded + 1000);

    const double first_bytes = cost_of_render().device_bytes;
    for (int step = 0; step < 40; step++) {
        add_sheet("flag", 8, 0.1 * step, false, 0);
        const cost deformed = cost_of_render();
        cr_assert(deformed.built == 0 && deformed.refitted == 128 && deformed.device_bytes == first_bytes);
        cr_assert(deformed.uploaded < tables.uploaded + 128 * 100);
    }
    add_sheet("flag", 8, 0, false, 1e3);
    add_sheet("wall", 12, 0, false, 0);
    cr_assert(cost_of_render().built <= 128 + 288 + 14, "what has not changed stays out of it");
}
