/* On one device, a film depends on the scene, the seed and the samples alone: not on how the work is cut up
 * or scheduled. */
#include "host/conformance/fixture.h"

enum {
    SAMPLES = 3
};

/* Many materials and lights, paths of many lengths, and a film of half a megabyte. */
#define LEAN_SCENE                                                                               \
    STUDIO "light sun direction=0.6,-0.8,0; material pbr emission=3,2,1; place cube at=-1,0,-1;" \
           "material pbr metallic=1 roughness=0.2; place again at=0.9,0,-0.6 turn=20;"           \
           "material pbr transmission=1 roughness=0; place cube turn=30; film sums size=168,104;"

/* Every kind of state that a path can carry, and channels whose sums may be negative. */
#define FULL_SCENE                                                                                         \
    STUDIO "volume homogeneous scattering=2,2,2; material invisible; place cube; object solid interior=0;" \
           "material pbr alpha=0.5 sheen_color=1,1,1; place again at=0.9,0,0.2 turn=20;"                   \
           "material pbr subsurface=1; place again at=-1.1,0,0; place octree at=0,0,-1.2;"                 \
           "film sums normal.x normal.y normal.z occlusion even depth;"

static bool render_at_once(fixture *set) {
    return fixture_render(set, RS_CHANGED_ALL, SAMPLES);
}

/* Later samples first; odd tiles before even ones; and the film taken out and put back between. */
static bool render_in_jobs(fixture *set) {
    const rs_array odd = {set->tiles + 1, set->tile_count / 2, 2 * sizeof *set->tiles};
    const rs_array even = {set->tiles, (set->tile_count + 1) / 2, 2 * sizeof *set->tiles};
    const rs_film *film = &set->scene.film;
    return fixture_load(set, RS_CHANGED_ALL) && fixture_trace_tiles(set, odd, 2, SAMPLES - 2) &&
           fixture_trace_tiles(set, even, 0, 1) && fixture_read(set) && fixture_load(set, RS_CHANGED_ALL) &&
           FIXTURE_CALL(set, restore_film, film->window, set->sums,
                        film->width * film->channels.count * sizeof *set->sums) &&
           fixture_trace_tiles(set, odd, 0, 2) && fixture_trace_tiles(set, even, 1, SAMPLES - 1) &&
           fixture_read(set);
}

/* A column of tiles at a time. */
static bool render_in_windows(fixture *set) {
    rs_film *film = &set->scene.film;
    const uint32_t across = (film->width - 1) / RS_TILE_SIZE + 1;
    bool ok = fixture_load(set, RS_CHANGED_ALL);
    for (uint32_t column = 0; ok && column < across; column++) {
        film->window.x = column * RS_TILE_SIZE;
        film->window.width = column + 1 < across ? RS_TILE_SIZE : film->width - film->window.x;
        const rs_array tiles = {set->tiles + column, set->tile_count / across, across * sizeof *set->tiles};
        ok = FIXTURE_CALL(set, clear_film, film) && fixture_trace_tiles(set, tiles, 0, SAMPLES) &&
             fixture_read(set);
    }
    return ok;
}

/* Starts from a scene with another view, and then from one with an instance and a light elsewhere. */
static bool render_after_changes(fixture *set) {
    recipe *made = &set->scene;
    const rs_node camera = made->camera;
    made->camera.parameters.count = 0;
    made->instances[2].to_world[0][3] += 1;
    made->scene.lights.count--;
    bool ok = fixture_render(set, RS_CHANGED_ALL, 1);
    made->camera = camera;
    ok = ok && fixture_render(set, RS_CHANGED_VIEW, 1);
    made->instances[2].to_world[0][3] -= 1;
    made->scene.lights.count++;
    return ok && fixture_render(set, RS_CHANGED_INSTANCES, SAMPLES);
}

#define WITH(check_name, text, given)                                                                   \
    {                                                                                                   \
        .name = "bits." check_name, .run = fixture_same_as_plain, .recipe = (text), .options = (given), \
        .values = {SAMPLES}, .render = render_at_once, .change = "with " given                          \
    }

const check bit_checks[] = {
    SAME_AS_PLAIN("bits.jobs", LEAN_SCENE, SAMPLES, render_in_jobs, "from several jobs as from one"),
    SAME_AS_PLAIN("bits.windows", LEAN_SCENE, SAMPLES, render_in_windows, "from several windows as from one"),
    SAME_AS_PLAIN("bits.updates", LEAN_SCENE, SAMPLES, render_after_changes,
                  "from an updated scene as from a fresh one"),
    WITH("threads", LEAN_SCENE, "threads=5"),
    WITH("small_pool", LEAN_SCENE, "pool=333"),
    WITH("large_pool", LEAN_SCENE, "pool=200000"),
    WITH("sorted", LEAN_SCENE, "sort=true"),
    WITH("unsorted", LEAN_SCENE, "sort=false"),
    WITH("max_allocation", LEAN_SCENE, "max_allocation=400000"),
    WITH("atomics", LEAN_SCENE, "atomics=32"),
    SAME_AS_PLAIN("bits.full.jobs", FULL_SCENE, SAMPLES, render_in_jobs, "from several jobs as from one"),
    WITH("full.sorted", FULL_SCENE, "pool=333 sort=true threads=3"),
    WITH("full.unsorted", FULL_SCENE, "pool=5000 sort=false"),
    {0}};
