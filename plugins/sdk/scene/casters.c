/* Finds the few polished objects whose caustics are worth aiming rays at: see kernel_src/light/casters.h.
 *
 * Noise is least when rays are as dense as the root mean square of the radiance that they find. Behind a
 * caster that is high where the emitters are small and bright, and under an even sky no higher than
 * elsewhere. */
#include "plugins/sdk/scene/emitters.h"
#include "plugins/sdk/scene/mesh.h"

/* More polished objects than this are all around, and no direction is better than another. */
#define MOST_CANDIDATES 32
/* A sphere need not be exact, so a large mesh is measured by some of its triangles. */
#define MOST_MEASURED_TRIANGLES 2048u
/* Light samples find the highlights of rougher surfaces well enough. */
#define ROUGHEST_CASTER 0.3f
/* More would take too many rays from the rest, for caustics that stay grainy anyway. */
#define MOST_BOOST 8.0f

typedef struct caster {
    rs_vec3 centre;
    float radius;
    float filled; /* The share of the sphere's outline that the object covers. */
    float boost;
} caster;

static bool casts_caustics(const rs_material_data *material) {
    const float refracting = material->flags & RS_MATERIAL_THIN ? 0 : material->transmission;
    return material->roughness <= ROUGHEST_CASTER && max_f(material->metallic, refracting) > 0.5f;
}

/* The radius is 0 if the instance has no polished area. */
static caster measure(const rs_placed_mesh *mesh) {
    const uint32_t stride = (mesh->triangle_count / MOST_MEASURED_TRIANGLES) | 1;
    rs_vec3 low = splat3(RS_FAR);
    rs_vec3 high = splat3(-RS_FAR);
    caster found = {0};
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

/* How many times denser than elsewhere its rays should be, less one. */
static float boost_of(const rs_packed_scene *packed, const rs_emitter_list *list, const caster *object) {
    double irradiance = RS_PI * packed->header.world.mean;
    for (uint32_t i = 0; i < packed->header.sun_count; i++)
        irradiance += mean3(((const rs_sun *)rs_blob_at(&packed->tables, packed->header.suns))[i].irradiance);
    double mean_square = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        const rs_listed_emitter *listed = (const rs_listed_emitter *)rs_blob_at(&list->blob, 0) + i;
        const rs_emitter *emitter = &listed->emitter;
        const bool round = emitter->kind & RS_EMITTER_ROUND;
        const double area = round ? M_PI * square(emitter->size) : emitter->size;
        const rs_vec3 away = sub3(object->centre, emitter->corner);
        const double distance_squared = dot3(away, away) + square(object->radius);
        const double cosine = round ? 1 : dot3(away, emitter->normal) / sqrt(distance_squared);
        const double received = listed->power * fmax(cosine, -cosine * listed->back_share) / distance_squared;
        irradiance += received;
        mean_square += area > 0 ? received * listed->power / area / (4 * M_PI) : 0;
    }
    const double elsewhere = 0.5 * irradiance / M_PI; /* What a grey surface would reflect. */
    return clamp_f((float)sqrt(1 + object->filled * mean_square / (elsewhere * elsewhere)) - 1, 0,
                   MOST_BOOST);
}

static float worth(const caster *object) {
    return object->boost * square(object->radius);
}

void rs_pack_casters(rs_packed_scene *packed, const rs_emitter_list *list) {
    caster candidates[MOST_CANDIDATES];
    uint32_t count = 0;
    for (uint64_t i = 0; i < packed->source.instances.count; i++) {
        if (!rs_mesh_instance_has(packed, i, casts_caustics))
            continue;
        if (count == MOST_CANDIDATES)
            return;
        const rs_placed_mesh mesh = rs_placed_mesh_of(packed, i);
        candidates[count] = measure(&mesh);
        candidates[count].boost =
            candidates[count].radius > 0 ? boost_of(packed, list, &candidates[count]) : 0;
        count++;
    }
    rs_casters *casters = &packed->header.casters;
    for (uint32_t slot = 0; slot < RS_CASTERS; slot++) {
        caster *best = NULL;
        for (caster *object = candidates; object < candidates + count; object++)
            if (object->boost > 0.5f && (!best || worth(object) > worth(best)))
                best = object;
        if (!best)
            return;
        casters->x[slot] = best->centre.x;
        casters->y[slot] = best->centre.y;
        casters->z[slot] = best->centre.z;
        casters->radius[slot] = best->radius;
        casters->boost[slot] = best->boost;
        best->boost = 0;
        packed->uses |= RS_USES_CASTERS;
    }
}
