/* What the card's ray tracing hardware does, in software. backend.c offers it to the SDK as an
 * rs_intersector. A device without such hardware needs none of this, and gets the portable BVH. */
#ifndef EXAMPLE_INTERSECTOR_H
#define EXAMPLE_INTERSECTOR_H

#include <raysplit/backend.h>

/* `memory` is the card's address of the geometry's buffer. Gives NULL if memory runs out. */
rs_accelerator *example_build(const rs_geometry *geometry, const char *memory);
void example_destroy(rs_accelerator *accelerator);

/* Replaces `hit`, which matters beforehand only to a ray that goes on past it. */
void example_trace(const rs_accelerator *accelerator, const rs_batch_ray *ray, rs_batch_hit *hit,
                   bool any_hit);

#endif
