/* The things of a frame that may be elsewhere at another time, and how each is read as a key of an rs_track.
 */
#ifndef HOST_COMPILE_MOVERS_H
#define HOST_COMPILE_MOVERS_H

#include "host/compile/builder.h"

typedef struct mover {
    uint32_t kind, index; /* As in rs_track. */
    size_t key_bytes;
    bool follows_model; /* A model's own animation may move it. */
} mover;

typedef ARRAY(mover) mover_list;

static inline bool moves_vertices(const mover *moving) {
    return moving->kind == RS_TRACK_POSITIONS || moving->kind == RS_TRACK_NORMALS;
}

/* Lists them in the order of tracks. Lights and normals matter only `for_shading`. The scene must be at the
 * frame's own time. */
bool list_movers(scene_builder *builder, bool for_shading, mover_list *movers);

/* Takes the objects, their lights, the camera and on request the models to a time, in frames from 0. The
 * instances stay those of the frame. */
bool visit_time(scene_builder *builder, double time, bool poses_models);

/* Writes the key for the time that was last visited. A node's parameters last as long as the frame. */
void read_key(const scene_builder *builder, const mover *moving, void *key);

/* Whether two keys put it in just the same place. */
bool keys_agree(const mover *moving, const void *first, const void *second);

enum {
    MOST_KEY_GROUPS = 9
};

/* A key as a list of vectors. Those of one group can be compared with each other. */
size_t key_vector_count(const mover *moving);
vector key_vector(const mover *moving, const void *key, size_t index);
size_t key_vector_group(const mover *moving, size_t index);

/* ---- shutter.c ---- */

/* Sets the description's `motion`, and leaves the scene at any time. */
bool sample_shutter(scene_builder *builder, const mover_list *movers, uint32_t frame, double shutter);

#endif
