/* The list of emitters, while it is being gathered and arranged into the light tree. */
#ifndef SDK_SCENE_EMITTERS_H
#define SDK_SCENE_EMITTERS_H

#include "plugins/sdk/scene/pack.h"

typedef struct rs_listed_emitter {
    rs_emitter emitter;
    float power;      /* Its radiant intensity, face on. */
    float back_share; /* As in rs_light_node. */
} rs_listed_emitter;

typedef struct rs_emitter_list {
    rs_blob blob; /* Of rs_listed_emitter. */
    uint32_t count;
} rs_emitter_list;

bool rs_emitters_add(rs_emitter_list *list, const rs_listed_emitter *emitter, rs_error *error);

/* Sets a flat emitter's size, normal, error and power from its edges, unless they span no area. */
void rs_emitter_measure(rs_listed_emitter *listed);

/* Adds the emissive triangles of all instances, and packs the maps from triangles to emitters. */
bool rs_emitters_add_surfaces(rs_packed_scene *packed, rs_emitter_list *list, rs_error *error);

/* Packs the tree over a list that is not empty, and sets each emitter's `leaf`. */
bool rs_pack_light_tree(rs_packed_scene *packed, rs_listed_emitter *emitters, uint32_t count,
                        rs_error *error);

/* Needs the world and the suns. */
void rs_pack_casters(rs_packed_scene *packed, const rs_emitter_list *list);

#endif
