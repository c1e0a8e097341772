/* The things of a frame that may be elsewhere at another time, and how each is read as a key of an rs_track.
 */
#ifndef HOST_COMPILE_MOVERS_H
#define HOST_COMPILE_MOVERS_H

#include "host/compile/builder.h"

typedef struct mover {
    uint32_t kind, index; /* As in rs_track. */
    size_t key_bytes;
} mover;

typedef ARRAY(mover) mover_list;

/* Lists them in the order of tracks. The scene must be at the frame's own time. */
bool list_movers(scene_builder *builder, mover_list *movers);

/* Takes the models, the objects, their lights and the camera to a time, in frames from 0. The instances stay
 * those of the frame. */
bool visit_time(scene_builder *builder, double time);

/* Writes the key for the time that was last visited. A node's parameters last as long as the frame. */
void read_key(const scene_builder *builder, const mover *moving, void *key);

/* Whether two keys put it in just the same place. */
bool keys_agree(const mover *moving, const void *first, const void *second);

#endif
