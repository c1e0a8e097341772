/* The list of emitters, while it is being gathered and arranged into the light tree. */
#ifndef SDK_SCENE_EMITTERS_H
#define SDK_SCENE_EMITTERS_H

#include "plugins/sdk/scene/motion.h"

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

/* Writes four points whose hull, grown by the radius that is returned, holds the emitter. */
float rs_emitter_hull(const rs_emitter *emitter, rs_vec3 *points);

/* Makes an emitter a ball of that kind around the box that it moves in. */
void rs_emitter_sweep(rs_emitter *emitter, uint32_t kind, rs_bounds way);

bool rs_emission_varies(const rs_material_data *material);
float rs_mean_emission(const rs_packed_scene *packed, const rs_material_data *material);

/* Adds the emissive triangles of all instances, or of one; and packs the maps from triangles to emitters. */
bool rs_emitters_add_surfaces(rs_packed_scene *packed, rs_emitter_list *list, rs_error *error);
bool rs_emitters_add_mesh(rs_packed_scene *packed, const rs_placed_mesh *mesh, uint32_t instance,
                          rs_emitter_list *list, uint32_t *map_offset, rs_error *error);

/* Adds one emitter for an instance of a shared mesh. `sets` lists what has been made for that mesh so far. */
typedef struct rs_shared_set rs_shared_set;
bool rs_emitters_add_group(rs_packed_scene *packed, uint64_t instance, rs_shared_set **sets,
                           rs_emitter_list *list, rs_error *error);
void rs_shared_sets_free(rs_shared_set *sets);

/* Packs a list that is not empty and the tree over it, and gives the offsets of the two. */
bool rs_pack_emitters(rs_packed_scene *packed, const rs_emitter_list *list, uint32_t *emitters_offset,
                      uint32_t *nodes_offset, rs_error *error);

/* Needs the world and the suns. */
void rs_pack_caustic_targets(rs_packed_scene *packed, const rs_emitter_list *list);

#endif
