/* Turns settings into the plain description that a device loads: reads the files that they name, places the
 * objects and the camera, and chooses the origin and the film's scale. */
#ifndef HOST_SCENE_SCENE_H
#define HOST_SCENE_SCENE_H

#include "host/import/model.h"
#include "host/scene/settings.h"
#include "host/scene/space.h"

/* A model's mesh with the normals that an object asks for. */
typedef struct scene_mesh {
    model_mesh geometry;     /* Borrows its arrays. */
    float *computed_normals; /* Owned; NULL unless `geometry` uses them. */
    box bounds;
} scene_mesh;

typedef struct scene {
    rs_scene description; /* Points into the rest. */
    int32_t film_exponent;
    box bounds;           /* Around the instances' boxes, from the origin; a unit cube if there are none. */
    double view_distance; /* From the camera to what it looks at. */

    arena memory;
    ARRAY(model) models;
    ARRAY(image) own_images;
    ARRAY(scene_mesh) meshes;
    ARRAY(rs_image) images;
    ARRAY(rs_node) textures, materials, lights;
    ARRAY(rs_instance) instances;
} scene;

/* Borrows names from the settings, which must have passed settings_check(). scene_free() is due even after a
 * failure, and may be repeated. */
bool scene_build(const settings *all, uint32_t threads, const warnings *sink, scene *out, rs_error *error);
void scene_free(scene *built);

/* Of all instances' triangles, in the user's coordinates. With no triangles the bounds are infinite. */
bool scene_summarize(const scene *built, model_summary *summary, rs_error *error);

#endif
