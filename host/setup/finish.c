#include "host/setup/finish.h"

#include "host/setup/setup.h"

/* Each step of the set-up looks at what the stage before it has finished. */
static bool compile_with_setup(scene *keys, scene_builder *builder) {
    if (!keys->wants_setup)
        return compile_layout(builder) && compile_description(builder);
    scene_setup setup = {keys, builder, false};
    keys->wants_setup = false;
    return set_up_settings(&setup) && compile_layout(builder) && set_up_stage(&setup) &&
           compile_description(builder) && set_up_exposure(&setup);
}

bool scene_finish(const scene *given, const compile_options *options, scene *keys, compiled_scene *built,
                  uint32_t *changed, rs_error *error) {
    if (built->builder && keys->revision == given->revision)
        return true;
    scene earlier_keys = *keys;
    compiled_scene earlier = *built;
    *keys = (scene){0};
    *built = (compiled_scene){0};
    const bool finished = scene_check(given, error) && scene_copy(given, keys, error) &&
                          compile_models(keys, options, &earlier, built, error) &&
                          compile_with_setup(keys, built->builder);
    keys->revision = given->revision;
    *changed |= finished ? description_changes(&earlier, built) : RS_CHANGED_ALL;
    if (!finished) {
        compiled_scene_free(built);
        scene_free(keys);
    }
    compiled_scene_free(&earlier);
    scene_free(&earlier_keys);
    return finished;
}
