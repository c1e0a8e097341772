/* The checks' scenes, written in a few lines and made straight into what crosses the ABI, so that they need
 * no files and reach every parameter. Statements end with a semicolon:
 *
 * - KIND TYPE NAME=VALUE... is a node of docs/device-abi.md. A value is numbers with commas between, a word,
 *   or numbers, @ and a texture's index. An `object` belongs to the last thing placed.
 * - `place SHAPE WORD...` is a shape of props.h, with the last material; `again` is the last one's geometry.
 *   It takes at=X,Y,Z, scale=X,Y,Z, turn=DEGREES about Y, and the mesh's attributes.
 * - `next WHAT by=X,Y,Z` moves the `camera`, the last `instance`, or the last mesh's `position` in the next
 *   frame. These come in the order of tracks.
 * - `blur WHAT by=X,Y,Z` moves one of those, the last `light` or the last mesh's `normal` while the shutter
 * is open.
 * - `film sums WORD...` takes size=W,H, exponent=N, and the names of further channels.
 */
#ifndef HOST_CONFORMANCE_RECIPE_H
#define HOST_CONFORMANCE_RECIPE_H

#include "host/base/arena.h"
#include "host/scene/model.h"

/* The channels that every film starts with. */
enum {
    SUM_SAMPLES,
    SUM_RED,
    FIXED_SUMS = 4
};

enum {
    RECIPE_LIST_LENGTH = 36
};

/* It points into itself, and so must not move. */
typedef struct recipe {
    rs_scene scene;
    rs_film film;
    rs_node integrator, filter, camera, world, streaming;
    rs_node lights[RECIPE_LIST_LENGTH], materials[RECIPE_LIST_LENGTH], textures[RECIPE_LIST_LENGTH],
        volumes[RECIPE_LIST_LENGTH];
    rs_mesh meshes[RECIPE_LIST_LENGTH];
    model shapes[RECIPE_LIST_LENGTH]; /* What the meshes borrow. */
    rs_instance instances[RECIPE_LIST_LENGTH];
    rs_film_channel channels[RECIPE_LIST_LENGTH];
    rs_track next_frame[RECIPE_LIST_LENGTH], motion[RECIPE_LIST_LENGTH];
    rs_octree octree;
    struct svo *octree_file;
    arena memory;
} recipe;

/* recipe_free() is due even after a failure. */
bool recipe_make(const char *text, recipe *made, rs_error *error);
void recipe_free(recipe *made);

/* A single key has moved all the way; several go from half of it before to half of it after. False when
 * memory runs out. */
bool recipe_make_track(recipe *made, const char *what, const double by[3], uint32_t key_count,
                       rs_track *track);

/* Whether a film's channel holds the bits of a float. */
bool channel_holds_bits(const char *name);

/* Gives a node of the recipe a parameter of one number, or a new value for it. */
void recipe_set(rs_node *node, const char *name, double value);

/* Parts that many recipes share: a view of the origin from above and in front, a grey floor under the unit
 * cube, and light from a lamp and a dim sky. */
#define POSE " position=0.13,1.5,2 forward=0,-0.6,-0.8 up=0,0.8,-0.6 "
#define VIEW "camera perspective" POSE ";"
#define FLOOR "material pbr specular=0; place quad at=0,-0.51,0 scale=6,1,6;"
#define LAMP "light point position=1,2,1.5 intensity=9,8,7;"
#define SKY "world constant radiance=0.2,0.25,0.3;"
#define STUDIO VIEW FLOOR LAMP SKY

#endif
