/* Finds the few polished objects whose caustics are worth aiming rays at: see
 * kernel_src/light/caustic_targets.h.
 *
 * Noise is least when rays are as dense as the root mean square of the radiance that they find. Behind a
 * target that is high where the emitters are small and bright, and under an even sky no higher than
 * elsewhere. */
#include "plugins/sdk/scene/emitters.h"

/* The chosen targets get all their boost if they have this share of the worth of all. As their share falls
 * below it, polished objects are ever more all around, and no direction is better than another. */
#define AMPLE_SHARE 0.25
/* A sphere need not be exact, so a large mesh is measured by some of its triangles. The more objects there
 * are, the fewer each gets of the total. */
#define MOST_MEASURED_TRIANGLES 2048u
#define LEAST_MEASURED_TRIANGLES 32u
#define MEASURED_TRIANGLES_IN_ALL (1u << 20)
/* Likewise this many emitters stand for all. */
#define WEIGHED_EMITTERS 64u
/* Light samples find the highlights of rougher surfaces well enough. */
#define ROUGHEST_TARGET 0.3f
/* More would take too many rays from the rest, for caustics that stay grainy anyway. */
#define MOST_BOOST 8.0f
/* Less does not repay the time that aiming takes. */
#define LEAST_BOOST 0.5f

typedef struct target {
    rs_vec3 centre;
    float radius;
    float filled; /* The share of the sphere's outline that the object covers. */
    float boost;
} target;

static bool casts_caustics(const rs_material_data *material) {
    const float refracting = material->flags & RS_MATERIAL_THIN ? 0 : material->transmission;
    return material->roughness <= ROUGHEST_TARGET && max_f(material->metallic, refracting) > 0.5f;
}

/* The radius is 0 if the instance has no polished area. */
static target measure(const rs_placed_mesh *mesh, uint32_t triangles) {
    const uint32_t stride = (mesh->triangle_count / triangles) | 1;
    rs_vec3 low = splat3(RS_FAR);
    rs_vec3 high = splat3(-RS_FAR);
    target found = {0};
    float area = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (uint64_t triangle = 0; triangle < mesh->triangle_count; triangle += stride) {
            if (!casts_caustics(rs_triangle_material(mesh, (uint32_t)triangle)))
                continue;
            rs_vec3 p[3];
            rs_triangle_corners(mesh, (uint32_t)triangle, p);
            low = min3(min3(low, p[0]), min3(p[1], p[2]));
            high = max3(max3(high, p[0]), max3(p[1], p[2]));
            if (pass == 0)
                area += 0.5f * (float)stride * length3(cross3(sub3(p[1], p[0]), sub3(p[2], p[0])));
            for (int i = 0; pass == 1 && i < 3; i++)
                found.radius = max_f(found.radius, length3(sub3(p[i], found.centre)));
        }
        found.centre = scale3(add3(low, high), 0.5f);
    }
    found.filled = clamp_f(area / (4 * RS_PI * square(found.radius)), 0, 1);
    return found;
}

typedef struct emitter_sample {
    uint32_t count;
    const rs_listed_emitter *emitters[WEIGHED_EMITTERS];
    double weights[WEIGHED_EMITTERS]; /* How many like itself each stands for. */
} emitter_sample;

/* Takes all of a short list, and of a long one those at equal steps of the summed power. */
static emitter_sample sample_emitters(const rs_emitter_list *list) {
    const rs_listed_emitter *listed = rs_blob_at(&list->blob, 0);
    emitter_sample taken = {0};
    double step = 0, sum = 0;
    for (uint32_t i = 0; i < list->count; i++)
        step += listed[i].power / (double)WEIGHED_EMITTERS;
    for (uint32_t i = 0; i < list->count && taken.count < WEIGHED_EMITTERS; i++) {
        const double steps = round((sum + listed[i].power) / step) - round(sum / step);
        sum += listed[i].power;
        taken.emitters[taken.count] = &listed[i];
        taken.weights[taken.count] = list->count <= WEIGHED_EMITTERS ? 1 : steps * step / listed[i].power;
        taken.count += taken.weights[taken.count] > 0;
    }
    return taken;
}

/* How many times denser than elsewhere its rays should be, less one. */
static float boost_of(const rs_packed_scene *packed, const emitter_sample *lamps, const target *object) {
    double irradiance = RS_PI * packed->header.world.mean;
    for (uint32_t i = 0; i < packed->header.sun_count; i++)
        irradiance += mean3(((const rs_sun *)rs_blob_at(&packed->tables, packed->header.suns))[i].irradiance);
    double mean_square = 0;
    for (uint32_t i = 0; i < lamps->count; i++) {
        const rs_listed_emitter *listed = lamps->emitters[i];
        const rs_emitter *emitter = &listed->emitter;
        const bool round = emitter->kind & RS_EMITTER_ROUND;
        const double area = round ? M_PI * square(emitter->size) : emitter->size;
        const rs_vec3 away = sub3(object->centre, emitter->corner);
        const double distance_squared = dot3(away, away) + square(object->radius);
        const double cosine = round ? 1 : dot3(away, emitter->normal) / sqrt(distance_squared);
        const double received =
            lamps->weights[i] * listed->power * fmax(cosine, -cosine * listed->back_share) / distance_squared;
        irradiance += received;
        mean_square += area > 0 ? received * listed->power / area / (4 * M_PI) : 0;
    }
    const double elsewhere = 0.5 * irradiance / M_PI; /* What a grey surface would reflect. */
    return clamp_f((float)sqrt(1 + object->filled * mean_square / (elsewhere * elsewhere)) - 1, 0,
                   MOST_BOOST);
}

static float worth(const target *object) {
    return object->boost * square(object->radius);
}

/* `best` is sorted by falling worth. */
static void keep_if_among_best(target object, target *best) {
    for (uint32_t slot = 0; slot < RS_CAUSTIC_TARGETS; slot++)
        if (worth(&object) > worth(&best[slot])) {
            const target displaced = best[slot];
            best[slot] = object;
            object = displaced;
        }
}

void rs_pack_caustic_targets(rs_packed_scene *packed, const rs_emitter_list *list) {
    const uint64_t instances = packed->source.instances.count;
    const emitter_sample lamps = sample_emitters(list);
    uint32_t polished = 1;
    for (uint64_t i = 0; i < instances; i++)
        polished += rs_mesh_instance_has(packed, i, casts_caustics);
    const uint32_t triangles =
        max_u(min_u(MEASURED_TRIANGLES_IN_ALL / polished, MOST_MEASURED_TRIANGLES), LEAST_MEASURED_TRIANGLES);
    target best[RS_CAUSTIC_TARGETS] = {0};
    double total = 0, chosen = 0;
    for (uint64_t i = 0; i < instances; i++) {
        if (!rs_mesh_instance_has(packed, i, casts_caustics))
            continue;
        const rs_placed_mesh mesh = rs_placed_mesh_of(packed, i);
        target object = measure(&mesh, triangles);
        object.boost = object.radius > 0 ? boost_of(packed, &lamps, &object) : 0;
        if (object.boost > LEAST_BOOST) {
            total += worth(&object);
            keep_if_among_best(object, best);
        }
    }
    for (uint32_t slot = 0; slot < RS_CAUSTIC_TARGETS; slot++)
        chosen += worth(&best[slot]);
    const float kept = total > 0 ? (float)fmin(chosen / total / AMPLE_SHARE, 1) : 0;
    rs_caustic_targets *targets = &packed->header.caustic_targets;
    for (uint32_t slot = 0; slot < RS_CAUSTIC_TARGETS; slot++) {
        if (!(kept * best[slot].boost > LEAST_BOOST))
            continue;
        targets->x[slot] = best[slot].centre.x;
        targets->y[slot] = best[slot].centre.y;
        targets->z[slot] = best[slot].centre.z;
        targets->radius[slot] = best[slot].radius;
        targets->boost[slot] = kept * best[slot].boost;
        packed->uses |= RS_USES_CAUSTIC_TARGETS;
    }
}
