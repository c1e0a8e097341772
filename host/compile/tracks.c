/* Visits other times than the frame's own, and tells devices by tracks where things are then. Only what is
 * elsewhere gets a track, so a still scene has none. */
#include "host/compile/movers.h"

static bool asks_for_flow(const scene_builder *builder) {
    const scene_value *passes = node_given(scene_single(builder->all, NODE_FILM), "passes");
    return passes && strcasestr(passes->text, "flow");
}

/* Gives each mover a track with one key, for the present time. */
static rs_track *read_keys(scene_builder *builder, const mover_list *movers) {
    arena *memory = &builder->out->frame_memory;
    rs_track *tracks = arena_allocate(memory, movers->count, sizeof *tracks);
    for (size_t i = 0; tracks && i < movers->count; i++) {
        const mover *moving = &movers->data[i];
        void *key = arena_allocate(memory, 1, moving->key_bytes);
        if (!key)
            return NULL;
        read_key(builder, moving, key);
        tracks[i] = (rs_track){sizeof *tracks, moving->kind, moving->index, {key, 1, moving->key_bytes}};
    }
    return tracks;
}

static bool add_next_frame(scene_builder *builder, const mover_list *movers, uint32_t frame) {
    const rs_track *now = read_keys(builder, movers);
    if (!visit_time(builder, frame + 1, true))
        return false;
    rs_track *next = read_keys(builder, movers);
    if (!now || !next)
        return OUT_OF_MEMORY(builder);
    size_t count = 0;
    for (size_t i = 0; i < movers->count; i++)
        if (!keys_agree(&movers->data[i], now[i].keys.data, next[i].keys.data))
            next[count++] = next[i];
    builder->out->description.next_frame = ABI_ARRAY(next, count);
    return true;
}

bool add_tracks(scene_builder *builder, uint32_t frame) {
    const double shutter = node_number(scene_single(builder->all, NODE_CAMERA), "shutter");
    builder->out->description.next_frame = builder->out->description.motion = (rs_array){0};
    if (shutter == 0 && !asks_for_flow(builder))
        return true;
    mover_list seen = {0}, shaded = {0};
    const bool added = list_movers(builder, false, &seen) && list_movers(builder, true, &shaded) &&
                       (!asks_for_flow(builder) || add_next_frame(builder, &seen, frame)) &&
                       (shutter == 0 || sample_shutter(builder, &shaded, frame, shutter)) &&
                       visit_time(builder, frame, true);
    ARRAY_FREE(&seen);
    ARRAY_FREE(&shaded);
    return added;
}
