/* What becomes of a ray before anything is known of its surface: it passes lamps, may still be on its way
 * to the camera, or may end without a vertex. The others get their role. */
#ifndef KERNEL_STAGES_ARRIVAL_H
#define KERNEL_STAGES_ARRIVAL_H

#include "kernel_src/stages/holdout.h"
#include "kernel_src/stages/labels.h"
#include "kernel_src/stages/lamp_emission.h"
#include "kernel_src/stages/pass_through.h"
#include "kernel_src/stages/path_init.h"
#include "kernel_src/stages/vertex.h"

RS_DEVICE uint32_t path_flags(const RS_PRIVATE rs_queue *queue, uint32_t item) {
    return scene_uses(queue, RS_USES_FLAGS) ? path_pool(queue).flags[item] : 0;
}

/* In a scene with volumes, do_volume has added the lamps. */
RS_DEVICE void pass_lamps(const RS_PRIVATE rs_queue *queue, uint32_t item) {
    const rs_path path = path_load(path_pool(queue), item);
    if (!scene_uses(queue, RS_USES_VOLUMES) && path.hit.instance != RS_HIT_GONE &&
        !(path.flags & RS_PATH_EMERGING))
        lamp_emission(queue, &path);
}

/* Takes a path across one more boundary on the way to its camera ray's start or, if none is left, starts it.
 */
RS_DEVICE void approach(const RS_PRIVATE rs_queue *queue, RS_PRIVATE rs_path *path) {
    if (path->hit.instance == RS_NO_INDEX) {
        rs_path started = camera_path(queue, path->pixel, path->sample, false);
        path_move_into(&started, path_surroundings(path));
        enqueue_next_bounce(queue, &started);
        return;
    }
    const rs_surface surface = surface_at(queue, path->ray, path->hit);
    if (!(hit_instance(queue, path->hit)->flags & RS_INSTANCE_NO_CAMERA))
        path_cross(queue, path, &surface);
    enqueue_past_hit(queue, path);
}

/* Whether it has to go through arrive(). */
RS_DEVICE bool arrival_is_eventful(const RS_PRIVATE rs_queue *queue, uint32_t item) {
    const uint32_t flags = path_flags(queue, item);
    const uint32_t instance = path_pool(queue).hit[item].instance;
    if (instance != RS_NO_INDEX)
        return (flags & RS_PATH_APPROACHING) && instance != RS_HIT_GONE;
    return (flags &
            (RS_PATH_APPROACHING | RS_PATH_TOUCHING | RS_PATH_PROBING | RS_PATH_CENTRE | RS_PATH_LOOKING)) ||
           camera_ray_is_void(path_pool(queue).ray[item]) ||
           (queue->scene->view.transparent && path_pool(queue).bounce[item] == 0);
}

/* Returns whether the path is still there to be shaded. */
RS_DEVICE bool arrive(const RS_PRIVATE rs_queue *queue, uint32_t item) {
    rs_path path = path_load(path_pool(queue), item);
    if (path_is_approaching(queue, &path)) {
        approach(queue, &path);
        return false;
    }
    if (path_is_touching(queue, &path)) {
        if (!settle_contact(queue, &path))
            return false;
        path_save(path_pool(queue), item, &path);
        return true;
    }
    if (return_from_probe(queue, &path))
        return false;
    if (path_is_centre(queue, &path)) {
        end_centre_ray(queue, &path, 0, 0.0f);
        return false;
    }
    if (queue->scene->view.transparent && path_is_in_view(queue, &path)) {
        path.throughput = add_transparency(queue, &path);
        if (scene_uses(queue, RS_USES_MATTES) && largest3(path.throughput) > 0.0f)
            add_found_light(queue, &path, background_light(queue, &path));
        return false;
    }
    return !camera_ray_is_void(path.ray);
}

/* All that a vertex starts with. */
typedef struct rs_arrival {
    uint32_t role, material;
} rs_arrival;

/* Whether meet_surface() may have anything to do, apart from the backs of single-sided faces. */
RS_DEVICE bool hit_is_eventful(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path,
                               uint32_t material_flags) {
    const RS_GLOBAL rs_instance_data *instance = hit_instance(queue, path->hit);
    const uint32_t odd_paths = RS_PATH_CENTRE | RS_PATH_TOUCHING | RS_PATH_SETTLED | RS_PATH_PEERING;
    const bool may_mirror = path->bounce > 0 && !(path->flags & RS_PATH_DIFFUSE);
    const uint32_t odd_instances = RS_INSTANCE_HOLDOUT | (may_mirror ? RS_INSTANCE_CATCHER : 0) |
                                   RS_INSTANCE_SPLATS | RS_INSTANCE_NO_CAMERA | RS_INSTANCE_NO_SHADOWS |
                                   RS_INSTANCE_NO_BOUNCES;
    const rs_film_view film = queue->values.film;
    return scene_uses(queue, ~RS_USES_LEAN) &&
           ((path->flags & odd_paths) || (instance->flags & odd_instances) ||
            (scene_uses(queue, RS_USES_ALPHA) && (material_flags & RS_MATERIAL_ALPHA)) ||
            (scene_uses(queue, RS_USES_NESTING) && instance->solids != RS_NO_INDEX) ||
            (scene_uses(queue, RS_USES_VOLUMES) && path->ray.t_min > 0.0f) ||
            ((scene_uses(queue, RS_USES_OCCLUSION) || (film.object_counts | film.material_counts) != 0) &&
             path->bounce == 0));
}

RS_DEVICE rs_arrival arrival_of(const RS_PRIVATE rs_queue *queue, uint32_t item) {
    const rs_path path = path_load(path_pool(queue), item);
    rs_arrival arrival = {path.hit.instance == RS_NO_INDEX ? RS_VERTEX_ESCAPED : 0, 0};
    if (path.hit.instance >= RS_HIT_GONE)
        return arrival;
    arrival.material = material_at(queue, path.hit);
    const uint32_t material =
        RS_SCENE_TABLE(rs_material_data, queue->scene, materials)[arrival.material].flags;
    const uint32_t moving =
        scene_uses(queue, RS_USES_MOTION) ? RS_INSTANCE_MOVES | RS_INSTANCE_DEFORMS | RS_INSTANCE_BENDS : 0;
    const bool is_still =
        !(hit_instance(queue, path.hit)->flags & (RS_INSTANCE_OCTREE | RS_INSTANCE_SPLATS | moving));
    arrival.role = RS_VERTEX_HIT | (is_still ? RS_VERTEX_STILL : 0);
    if (scene_uses(queue, RS_USES_SUBSURFACE) && (path.flags & RS_PATH_EMERGING))
        arrival.role |= RS_VERTEX_EMERGES;
    else
        arrival.role |= (meets_catcher(queue, &path)    ? RS_VERTEX_CATCHES
                         : material & RS_MATERIAL_BASIC ? RS_VERTEX_BASIC
                                                        : RS_VERTEX_GENERAL) |
                        (material & RS_MATERIAL_SINGLE_SIDED ? RS_VERTEX_SINGLE_SIDED : 0) |
                        (hit_is_eventful(queue, &path, material) ? RS_VERTEX_EVENTFUL : 0);
    return arrival;
}

#endif
