/* Flat emitters: triangles, parallelograms and discs. Near ones are sampled by solid angle, and far ones,
 * where that gains nothing, by area. The choice depends on the receiving point alone, so a hit can repeat it.
 */
#ifndef KERNEL_LIGHT_POLYGON_H
#define KERNEL_LIGHT_POLYGON_H

#include "kernel_src/bsdf/cover.h"
#include "kernel_src/light/sample.h"
#include "kernel_src/scene/texture.h"

/* A polygon is near when its centre is closer than this many square roots of its area. */
#define RS_NEAR_POLYGON 1.5f
/* Smaller solid angles, seen edge-on, drown in rounding errors. */
#define RS_MIN_SOLID_ANGLE 1e-3f

/* A polygon on the unit sphere around a point: the triangle (b, a, c), and for a parallelogram also (b, d,
 * c). */
typedef struct rs_spherical_polygon {
    rs_vec3 a, b, c, d;
    float first_angle, solid_angle; /* Of the first triangle and of all; 0 if it is to be sampled by area. */
} rs_spherical_polygon;

/* Van Oosterom and Strackee 1983. */
RS_DEVICE float triangle_solid_angle(rs_vec3 a, rs_vec3 b, rs_vec3 c) {
    const float volume = fabsf(dot3(a, cross3(sub3(b, a), sub3(c, a))));
    return 2.0f * angle_of(1.0f + dot3(a, b) + dot3(b, c) + dot3(c, a), volume);
}

/* From its corner. */
RS_DEVICE rs_vec3 polygon_centre(const RS_PRIVATE rs_emitter *polygon) {
    return scale3(add3(polygon->edge_u, polygon->edge_v),
                  polygon->kind & RS_EMITTER_FOUR_SIDED ? 0.5f : 1.0f / 3.0f);
}

/* A disc counts as its whole parallelogram. */
RS_DEVICE rs_spherical_polygon polygon_on_sphere(const RS_PRIVATE rs_emitter *polygon, rs_vec3 point) {
    rs_spherical_polygon shape = RS_ZEROED;
    const bool four_sided = (polygon->kind & RS_EMITTER_FOUR_SIDED) != 0;
    const rs_vec3 corner = sub3(polygon->corner, point);
    const rs_vec3 diagonal = add3(polygon->edge_u, polygon->edge_v);
    const rs_vec3 centre = add3(corner, polygon_centre(polygon));
    if (dot3(centre, centre) > square(RS_NEAR_POLYGON) * polygon->size)
        return shape;
    shape.a = normalize3(corner);
    shape.b = normalize3(add3(corner, polygon->edge_u));
    shape.c = normalize3(add3(corner, polygon->edge_v));
    shape.d = normalize3(add3(corner, diagonal));
    shape.first_angle = triangle_solid_angle(shape.a, shape.b, shape.c);
    const float total =
        shape.first_angle + (four_sided ? triangle_solid_angle(shape.d, shape.b, shape.c) : 0.0f);
    shape.solid_angle = total > RS_MIN_SOLID_ANGLE ? total : 0.0f;
    return shape;
}

/* Cuts a triangle of `solid_angle` at `apex` off the side from `from` to `to`, and goes `along` the cut
 * (Arvo 1995, in the form of Peters 2021). */
RS_DEVICE rs_vec3 sweep_spherical_triangle(rs_vec3 apex, rs_vec3 from, rs_vec3 to, float solid_angle,
                                           float along) {
    const rs_vec2 turn = unit_circle(solid_angle * (0.25f * RS_INV_PI));
    const float volume = fabsf(dot3(apex, cross3(sub3(from, apex), sub3(to, apex))));
    const rs_vec3 bisector = add_scaled3(scale3(from, volume * turn.x - dot3(add3(from, apex), to) * turn.y),
                                         to, (1.0f + dot3(from, apex)) * turn.y);
    const rs_vec3 cut = sub3(scale3(bisector, 2.0f * dot3(from, bisector) / dot3(bisector, bisector)), from);
    const float cut_cosine = dot3(apex, cut);
    const float cosine = mix_f(1.0f, cut_cosine, along);
    const float sine_ratio = safe_sqrt(along * (1.0f + cosine) / (1.0f + cut_cosine));
    return normalize3(add_scaled3(scale3(apex, cosine - sine_ratio * cut_cosine), cut, sine_ratio));
}

/* One sweep around b covers both triangles, from a over c to d, so strata stay whole across the diagonal. */
RS_DEVICE rs_vec3 sample_spherical_polygon(const RS_PRIVATE rs_spherical_polygon *shape, rs_vec2 random) {
    const float swept = random.x * shape->solid_angle;
    const bool second = swept > shape->first_angle;
    return sweep_spherical_triangle(shape->b, second ? shape->c : shape->a, second ? shape->d : shape->c,
                                    second ? swept - shape->first_angle : swept, random.y);
}

/* Uniform weights of the two edges; for a triangle, by Heitz's map of low distortion (2019). */
RS_DEVICE rs_vec2 sample_polygon_area(const RS_PRIVATE rs_emitter *polygon, rs_vec2 random) {
    if (polygon->kind & RS_EMITTER_DISC) {
        const rs_vec2 disc = sample_disc(random);
        return vec2(0.5f + 0.5f * disc.x, 0.5f + 0.5f * disc.y);
    }
    if (polygon->kind & RS_EMITTER_FOUR_SIDED)
        return random;
    const float fold = 0.5f * min_f(random.x, random.y);
    return vec2(random.x - fold, random.y - fold);
}

RS_DEVICE float polygon_density(const RS_PRIVATE rs_emitter *polygon,
                                const RS_PRIVATE rs_spherical_polygon *shape, float distance, float cosine) {
    return shape->solid_angle > 0.0f ? 1.0f / shape->solid_angle
                                     : square(distance) / (polygon->size * cosine);
}

/* The density of even_polygon_sample() for a ray from `point` that hits the polygon at `distance`. */
RS_DEVICE float polygon_pdf(const RS_PRIVATE rs_emitter *polygon, rs_vec3 point, rs_vec3 direction,
                            float distance) {
    const rs_spherical_polygon shape = polygon_on_sphere(polygon, point);
    return polygon_density(polygon, &shape, distance, max_f(fabsf(dot3(polygon->normal, direction)), 1e-10f));
}

/* The weights of the two edges that lead from the corner to a point `inside` the polygon's plane. */
RS_DEVICE rs_vec2 polygon_weights(const RS_PRIVATE rs_emitter *polygon, rs_vec3 inside) {
    const float scale = 1.0f / dot3(cross3(polygon->edge_u, polygon->edge_v), polygon->normal);
    return vec2(dot3(cross3(inside, polygon->edge_v), polygon->normal) * scale,
                dot3(cross3(polygon->edge_u, inside), polygon->normal) * scale);
}

RS_DEVICE bool panel_covers(const RS_PRIVATE rs_emitter *panel, rs_vec3 inside) {
    const rs_vec2 at = polygon_weights(panel, inside);
    const float u = square(at.x - 0.5f);
    const float v = square(at.y - 0.5f);
    return (panel->kind & RS_EMITTER_DISC ? u + v : max_f(u, v)) <= 0.25f;
}

/* Where a ray meets a panel's shining side; negative if it does not. A ray stops just short of the plane, as
 * a shadow ray does, so that a panel may lie on a ceiling. */
RS_DEVICE float panel_entry(const RS_PRIVATE rs_emitter *panel, rs_vec3 origin, rs_vec3 direction) {
    const rs_vec3 from_corner = sub3(origin, panel->corner);
    const float cosine = -dot3(panel->normal, direction);
    const float distance = dot3(panel->normal, from_corner) / cosine;
    return cosine > 0.0f && panel_covers(panel, add_scaled3(from_corner, direction, distance))
               ? distance - (panel->error + 2e-6f * distance) / cosine
               : -1.0f;
}

/* What multiplies a varied triangle's radiance at a point, toward a direction of that cosine. */
RS_DEVICE rs_vec3 polygon_variation(rs_scene_buffers buffers, rs_texture_point point, float cosine) {
    const uint32_t index =
        instance_material(&RS_SCENE_TABLE(rs_instance_data, buffers.scene, instances)[point.hit.instance],
                          buffers.scene, buffers.geometry, point.hit.primitive);
    const RS_GLOBAL rs_material_data *material =
        &RS_SCENE_TABLE(rs_material_data, buffers.scene, materials)[index];
    const float coat = share_times_texture(buffers, material->clearcoat, material->clearcoat_texture, point);
    return times_texture(buffers,
                         splat3(material_coverage(buffers, material, point) * coat_passes(coat, cosine)),
                         material->emission_texture, point);
}

/* As if its radiance were the same everywhere. `point_error` is how far from `point` the shadow ray may
 * start. */
RS_DEVICE rs_light_sample even_polygon_sample(const RS_PRIVATE rs_emitter *polygon, rs_vec3 point,
                                              float point_error, rs_vec2 random) {
    rs_light_sample sample = RS_ZEROED;
    const rs_spherical_polygon shape = polygon_on_sphere(polygon, point);
    const rs_vec3 corner = sub3(polygon->corner, point);
    if (shape.solid_angle > 0.0f) {
        sample.direction = sample_spherical_polygon(&shape, random);
    } else {
        const rs_vec2 at = sample_polygon_area(polygon, random);
        sample.direction =
            normalize3(add_scaled3(add_scaled3(corner, polygon->edge_u, at.x), polygon->edge_v, at.y));
    }
    const float cosine = fabsf(dot3(polygon->normal, sample.direction));
    const float height = fabsf(dot3(polygon->normal, corner));
    const float distance = height / cosine;
    sample.distance = distance - (polygon->error + point_error + 2e-6f * distance) / cosine;
    if (!(sample.distance > 0.0f && distance < RS_FAR))
        return sample;
    const rs_vec3 inside = sub3(scale3(sample.direction, distance), corner);
    if (((polygon->kind & RS_EMITTER_PANEL) && dot3(polygon->normal, corner) > 0.0f) ||
        ((polygon->kind & RS_EMITTER_DISC) && shape.solid_angle > 0.0f && !panel_covers(polygon, inside)))
        return sample;
    sample.pdf = polygon_density(polygon, &shape, distance, cosine);
    sample.weight = scale3(polygon->radiance, 1.0f / sample.pdf);
    return sample;
}

/* Applies the variation of a triangle that has one to such a sample. */
RS_DEVICE rs_light_sample varied_sample(rs_scene_buffers buffers, const RS_PRIVATE rs_emitter *polygon,
                                        rs_vec3 point, rs_light_sample sample) {
    if (!(polygon->kind & RS_EMITTER_VARIED) || !(sample.pdf > 0.0f))
        return sample;
    const rs_vec3 corner = sub3(polygon->corner, point);
    const float cosine = fabsf(dot3(polygon->normal, sample.direction));
    const float distance = fabsf(dot3(polygon->normal, corner)) / cosine;
    const rs_vec3 inside = sub3(scale3(sample.direction, distance), corner);
    const rs_vec2 at = polygon_weights(polygon, inside);
    const rs_texture_point found = {{distance, at.x, at.y, polygon->instance, polygon->primitive},
                                    add3(polygon->corner, inside)};
    sample.weight = mul3(sample.weight, polygon_variation(buffers, found, cosine));
    return sample;
}

#endif
