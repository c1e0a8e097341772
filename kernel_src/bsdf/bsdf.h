/* The lobes of glTF's metallic-roughness material at one point, seen from one direction:
 *   diffuse     Lambert, dimmed by what the gloss above it reflects
 *   subsurface  the share of that which enters the object instead; only sampling finds it
 *   translucent the share that leaves by the other side instead, also as Lambert
 *   gloss       GGX reflection of the metal and of the dielectric, with Schlick's Fresnel
 *   glass       GGX reflection and transmission, with exact Fresnel
 *   thin film   on the facets of gloss and glass, in place of their Fresnel
 *   cover       clear coat and sheen, over all of those */
#ifndef KERNEL_BSDF_BSDF_H
#define KERNEL_BSDF_BSDF_H

#include "kernel_src/bsdf/cover.h"
#include "kernel_src/bsdf/thin_film.h"

/* Simpler materials need only the first fields, and the CPU keeps no more of them than that. */
typedef struct rs_bsdf {
    rs_vec3 albedo; /* Of all lobes. */
    rs_frame frame;
    rs_vec3 diffuse;
    float diffuse_chance;
    uint32_t lambert; /* If so, the frame has only its normal, and no other lobe is set. */

    uint32_t smooth; /* Gloss and glass are mirrors, which only sampling finds. */
    rs_vec3 view;    /* In the frame. */
    rs_vec2 alpha;
    rs_vec3 gloss_facing, gloss_grazing; /* Reflectances. */
    float gloss_chance;

    uint32_t mapped; /* A map may have tipped the frame away from the surface's own normal. */

    uint32_t thin;      /* Glass lets light through unbent. */
    uint32_t disperses; /* What passes it takes the colour of the path's wavelength. */
    uint32_t covered;
    float glass, subsurface; /* The lobes' weights. */
    float glass_chance, subsurface_chance;
    rs_vec3 glass_tint, glass_facing_tint;
    float glass_specular;
    float eta;
    rs_cover cover;

    rs_vec3 translucent;
    float translucent_chance;
    rs_thin_film thin_film;
    rs_vec3 filmed_metal, filmed_glass; /* The lobes' weights where the film is. */
    float filmed_gloss;
} rs_bsdf;

typedef struct rs_bsdf_sample {
    rs_vec3 direction; /* In the world. */
    rs_vec3 weight;    /* Value over density; zero if there is no sample. */
    float pdf;         /* 0 for a mirror, and for subsurface. */
    float eta_scale;   /* The part of the weight that only tells how refraction changed the beam's width. */
    uint32_t through;
    uint32_t subsurface; /* If so, the weight lacks the base colour, which the walk brings. */
} rs_bsdf_sample;

/* How a material lies at a point. All are in the world, and the normals face the view. */
typedef struct rs_shading_point {
    rs_frame frame; /* X is the rougher axis. */
    rs_vec3 coat_normal;
    rs_vec3 view;
    bool from_outside;
    float eta; /* For glass: the index of refraction on the far side, over that on the view's. */
} rs_shading_point;

/* At an index of 1 no facet bends light, and the rough lobe's density has no finite value. */
#define RS_LEAST_CONTRAST 2e-3f

RS_DEVICE rs_bsdf bsdf_lambert(rs_vec3 normal, rs_vec3 color) {
    rs_bsdf bsdf = RS_ZEROED;
    bsdf.frame.z = normal;
    bsdf.albedo = color;
    bsdf.diffuse = color;
    bsdf.lambert = true;
    bsdf.diffuse_chance = 1.0f;
    return bsdf;
}

/* What the gloss lobe keeps of light from the view's direction, if it reflects all, and Schlick's weight. */
typedef struct rs_gloss_albedo {
    float kept, grazing;
} rs_gloss_albedo;

RS_DEVICE rs_gloss_albedo smooth_gloss_albedo(rs_vec3 view) {
    const rs_gloss_albedo albedo = {1.0f, schlick_weight(view.z)};
    return albedo;
}

RS_DEVICE rs_gloss_albedo rough_gloss_albedo(const RS_PRIVATE rs_material_data *material,
                                             const RS_GLOBAL float *albedos, rs_vec3 view) {
    const uint32_t tables = material->anisotropy > 0.0f ? material->gloss_albedos : 0;
    const rs_gloss_albedo albedo = {
        lobe_albedo(albedos, tables + RS_ALBEDO_MIRROR, material->roughness, material->anisotropy, view),
        lobe_albedo(albedos, tables + RS_ALBEDO_GRAZING, material->roughness, material->anisotropy, view)};
    return albedo;
}

/* The albedo of gloss under a film that has `missed`. It is never quite 0, so that the lobe is sampled. */
RS_DEVICE rs_vec3 filmed_albedo(rs_gloss_albedo single, rs_vec3 missed) {
    return max3(add_scaled3(splat3(single.kept), missed, single.grazing - single.kept), splat3(1e-4f));
}

/* Sets the weights of all lobes but the cover's, for the share `passed` of the light, and then the chances:
 * each lobe is sampled in proportion to its albedo. `glass_kept` is the like of `kept` for glass. */
RS_DEVICE void weigh_lobes(RS_PRIVATE rs_bsdf *bsdf, const RS_PRIVATE rs_material_data *material,
                           rs_gloss_albedo single, float glass_kept, float passed) {
    const float kept = single.kept;
    const float grazing = single.grazing;
    const float lost = (1.0f - kept) / kept;

    const rs_vec3 color = material->base_color;
    const rs_vec3 metal = scale3(add_scaled3(splat3(1.0f), color, lost), passed * material->metallic);
    const float dielectric = passed * (1.0f - material->metallic);
    const float opaque = dielectric * (1.0f - material->transmission);
    const rs_vec3 facing =
        min3(scale3(material->specular_color, square((material->ior - 1.0f) / (material->ior + 1.0f))),
             splat3(1.0f));
    const float gloss = material->specular * (1.0f + largest3(facing) * lost);
    rs_vec3 under =
        splat3(opaque * max_f(1.0f - gloss * (largest3(facing) * (kept - grazing) + grazing), 0.0f));
    bsdf->gloss_facing = add_scaled3(mul3(metal, color), facing, opaque * gloss);
    bsdf->gloss_grazing = add3(metal, splat3(opaque * gloss));

    const float glass = dielectric * material->transmission;
    bsdf->glass = glass / glass_kept;

    rs_vec3 gloss_albedo =
        add_scaled3(scale3(bsdf->gloss_facing, kept - grazing), bsdf->gloss_grazing, grazing);
    if (bsdf->thin_film.share > 0.0f) {
        const rs_thin_film_albedo film =
            thin_film_albedo(bsdf->thin_film, bsdf->view, bsdf->alpha,
                             glass > 0.0f && !bsdf->thin ? bsdf->eta : 0.0f, material->specular);
        const rs_vec3 film_kept = max3(add3(splat3(glass_kept), film.glass_gain), splat3(0.5f * glass_kept));
        bsdf->filmed_metal = metal;
        bsdf->filmed_gloss = opaque * gloss;
        bsdf->filmed_glass = vec3(glass / film_kept.x, glass / film_kept.y, glass / film_kept.z);
        const rs_vec3 reflected = scale3(filmed_albedo(single, film.missed.dielectric), opaque * gloss);
        gloss_albedo =
            mix3(gloss_albedo, add3(mul3(metal, filmed_albedo(single, film.missed.metal)), reflected),
                 bsdf->thin_film.share);
        under = mix3(under, max3(sub3(splat3(opaque), reflected), splat3(0.0f)), bsdf->thin_film.share);
    }
    if (material->diffuse_transmission > 0.0f) {
        bsdf->translucent =
            mul3(material->diffuse_transmission_color, scale3(under, material->diffuse_transmission));
        under = scale3(under, 1.0f - material->diffuse_transmission);
    }
    bsdf->diffuse = mul3(color, scale3(under, 1.0f - material->subsurface));
    bsdf->subsurface = smallest3(under) * material->subsurface;

    const float subsurface_albedo = material->subsurface > 0.0f ? bsdf->subsurface * mean3(color) : 0.0f;
    const float cover_albedo = bsdf->cover.coat_albedo + mean3(bsdf->cover.sheen_albedo);
    const float scale = 1.0f / max_f(mean3(bsdf->diffuse) + mean3(gloss_albedo) + glass + subsurface_albedo +
                                         cover_albedo + mean3(bsdf->translucent),
                                     1e-20f);
    bsdf->translucent_chance =
        material->diffuse_transmission > 0.0f ? mean3(bsdf->translucent) * scale : 0.0f;
    bsdf->diffuse_chance = mean3(bsdf->diffuse) * scale;
    bsdf->subsurface_chance = material->subsurface > 0.0f ? subsurface_albedo * scale : 0.0f;
    bsdf->gloss_chance = mean3(gloss_albedo) * scale;
    bsdf->glass_chance = glass * scale;
    if (bsdf->covered) {
        bsdf->cover.coat_chance = bsdf->cover.coat_albedo * scale;
        bsdf->cover.sheen_chance = mean3(bsdf->cover.sheen_albedo) * scale;
    }
    bsdf->albedo = add3(add3(add3(gloss_albedo, bsdf->translucent), mul3(color, add3(under, splat3(glass)))),
                        add3(bsdf->cover.sheen_albedo, splat3(bsdf->cover.coat_albedo)));
}

/* A film fades in over its first nanometres, since Schlick's Fresnel differs from that of a film of none. */
RS_DEVICE rs_thin_film thin_film_of(const RS_PRIVATE rs_material_data *material, float glass_eta,
                                    bool inside_solid) {
    const float eta = material->transmission > 0.0f ? glass_eta : material->ior;
    const bool leaves = inside_solid && eta < 1.0f;
    const rs_vec3 facing =
        scale3(inside_solid ? splat3(1.0f) : material->specular_color, square(fresnel_amplitude(eta, 1.0f)));
    const rs_thin_film film = {material->iridescence * min_f(0.1f * material->iridescence_thickness, 1.0f),
                               material->iridescence_ior / (leaves ? material->ior : 1.0f),
                               2.0f * material->iridescence_ior * material->iridescence_thickness,
                               bases_of_reflectances(material->base_color),
                               leaves ? splat3(1.0f / eta) : bases_of_reflectances(facing)};
    return film;
}

RS_DEVICE float usable_eta(const RS_PRIVATE rs_bsdf *bsdf, float eta) {
    return !bsdf->smooth && fabsf(eta - 1.0f) < RS_LEAST_CONTRAST ? 1.0f + RS_LEAST_CONTRAST : eta;
}

/* With the frame, the view and the roughness, but no weights yet. */
RS_DEVICE rs_bsdf bsdf_unweighed(const RS_PRIVATE rs_material_data *material,
                                 const RS_PRIVATE rs_shading_point *point) {
    rs_bsdf bsdf = RS_ZEROED;
    bsdf.frame = point->frame;
    bsdf.view = view_in_frame(point->frame, point->view);
    bsdf.alpha = ggx_alpha(material->roughness, material->anisotropy);
    bsdf.smooth = ggx_is_smooth(bsdf.alpha);
    bsdf.thin = (material->flags & RS_MATERIAL_THIN) != 0;
    return bsdf;
}

/* `material` has its textures applied. */
RS_DEVICE rs_bsdf bsdf_layered(const RS_PRIVATE rs_material_data *material, const RS_GLOBAL float *albedos,
                               const RS_PRIVATE rs_shading_point *point) {
    rs_bsdf bsdf = bsdf_unweighed(material, point);
    const bool inside_solid = !point->from_outside && !bsdf.thin && material->transmission > 0.0f;
    bsdf.glass_tint = material->base_color;
    bsdf.glass_facing_tint = inside_solid ? splat3(1.0f) : min3(material->specular_color, splat3(1.0f));
    bsdf.glass_specular = material->specular;
    bsdf.eta = usable_eta(&bsdf, point->eta);
    if (material->iridescence > 0.0f)
        bsdf.thin_film = thin_film_of(material, bsdf.eta, inside_solid);

    bsdf.covered = (material->clearcoat > 0.0f || largest3(material->sheen_color) > 0.0f) && !inside_solid;
    if (bsdf.covered)
        bsdf.cover = cover_of(material, albedos, frame_to_local(point->frame, point->coat_normal), bsdf.view);

    const rs_gloss_albedo single =
        bsdf.smooth ? smooth_gloss_albedo(bsdf.view) : rough_gloss_albedo(material, albedos, bsdf.view);
    const float glass_kept =
        material->transmission > 0.0f && material->metallic < 1.0f && !bsdf.smooth && !bsdf.thin
            ? glass_albedo(albedos, material->glass_albedos, bsdf.eta, material->specular,
                           material->roughness, material->anisotropy, bsdf.view)
            : single.kept;
    weigh_lobes(&bsdf, material, single, glass_kept, bsdf.covered ? bsdf.cover.passed : 1.0f);
    return bsdf;
}

/* Whether sampling a light can find anything. */
RS_DEVICE bool bsdf_is_broad(const RS_PRIVATE rs_bsdf *bsdf) {
    return largest3(bsdf->diffuse) > 0.0f || bsdf->translucent_chance > 0.0f ||
           (!bsdf->smooth && bsdf->gloss_chance + bsdf->glass_chance > 0.0f) || cover_is_broad(&bsdf->cover);
}

RS_DEVICE bool bsdf_has_glass(const RS_PRIVATE rs_bsdf *bsdf) {
    return bsdf->glass_chance > 0.0f;
}

RS_DEVICE bool bsdf_transmits(const RS_PRIVATE rs_bsdf *bsdf) {
    return bsdf->glass_chance + bsdf->translucent_chance > 0.0f;
}

/* What one facet of gloss and glass does with light. */
typedef struct rs_facet_split {
    rs_vec3 reflected;
    rs_vec3 passed; /* With the glass' tint. */
    float by_glass; /* The chance that the glass lobe reflects. */
} rs_facet_split;

RS_DEVICE rs_facet_split split_at_facet(const RS_PRIVATE rs_bsdf *bsdf, float cosine) {
    const float by_glass =
        bsdf_has_glass(bsdf) ? fresnel_dielectric(cosine, bsdf->eta, bsdf->glass_specular) : 0.0f;
    const float glass = bsdf->glass * by_glass;
    rs_facet_split split = {mix3(add_scaled3(bsdf->gloss_facing, bsdf->glass_facing_tint, glass),
                                 add3(bsdf->gloss_grazing, splat3(glass)), schlick_weight(cosine)),
                            splat3(bsdf->glass * (1.0f - by_glass)), by_glass};
    const float share = bsdf->thin_film.share;
    if (share > 0.0f) {
        const rs_thin_film_colors film = thin_film_reflectance(&bsdf->thin_film, cosine);
        const rs_vec3 on_glass =
            by_glass < 1.0f ? scale3(film.dielectric, bsdf->glass_specular) : splat3(1.0f);
        const rs_vec3 gloss =
            add_scaled3(mul3(bsdf->filmed_metal, film.metal), film.dielectric, bsdf->filmed_gloss);
        split.reflected = mix3(split.reflected, add3(gloss, mul3(bsdf->filmed_glass, on_glass)), share);
        split.passed = mix3(split.passed, mul3(bsdf->filmed_glass, sub3(splat3(1.0f), on_glass)), share);
        split.by_glass = by_glass < 1.0f ? mix_f(by_glass, mean3(on_glass), share) : 1.0f;
    }
    split.passed = mul3(split.passed, bsdf->glass_tint);
    return split;
}

#endif
