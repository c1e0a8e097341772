/* Textures, coverage and tangent space, against values worked out by hand. */
#include "tests/unit/kernel/lobes.h"

#include "kernel_src/light/emitters.h"

TestSuite(texture, .fini = fixture_free);

static const rs_vec3 down = {0, 0, -1};

/* The top row is red and green; the bottom one is blue and grey. */
static const uint8_t bytes[2][2][4] = {{{255, 0, 0, 255}, {0, 255, 0, 51}},
                                       {{0, 0, 255, 0}, {128, 128, 128, 102}}};
static const uint16_t shorts[2] = {32768, 16384};
static const float floats[3] = {0.8f, 0.5f, 0.9f}; /* As a normal, 0.6 0 0.8. */
static const rs_image images[] = {
    {sizeof(rs_image), RS_FORMAT_U8, 4, 2, .rows = {bytes, 2, sizeof bytes[0]}},
    {sizeof(rs_image), RS_FORMAT_U16, 2, 1, .rows = {shorts, 1, sizeof shorts}},
    {sizeof(rs_image), RS_FORMAT_FLOAT, 3, 1, .rows = {floats, 1, sizeof floats}}};
static const rs_mesh square_mesh = SQUARE(SQUARE_UVS, FLOATS(uv2, 2, 1, 1, 1, 0, 0, 1, 0, 0));
static const rs_instance in_place = IN_PLACE;

static rs_queue pack_square(rs_node material, rs_node texture, rs_mesh mesh, rs_instance instance) {
    return fixture_pack((rs_scene){.materials = {&material, 1, sizeof material},
                                   .textures = {&texture, 1, sizeof texture},
                                   .images = {images, RS_COUNT(images), sizeof images[0]},
                                   .meshes = {&mesh, 1, sizeof mesh},
                                   .instances = {&instance, 1, sizeof instance}});
}

/* The point may lie outside the square, since attributes go on linearly. */
static rs_vec3 color_at(rs_node texture, float x, float y) {
    const rs_queue queue =
        pack_square((rs_node)NODE(pbr, SET_TEXTURE(base_color, 0, 1, 1, 1), SET(specular, 0)), texture,
                    square_mesh, in_place);
    const rs_surface surface = fixture_surface(&queue, x, y, down);
    return shader_eval(&queue, &surface).base_color;
}

#define EXPECT_COLOR(x, y, red, green, blue, ...) \
    EXPECT_VEC3(color_at((rs_node)NODE(__VA_ARGS__), x, y), red, green, blue, 1e-3f)

Test(texture, texels_are_decoded_and_then_filtered) {
    EXPECT_COLOR(0.25f, 0.75f, 1, 0, 0, image, SET(srgb, 1));
    EXPECT_COLOR(0.5f, 0.75f, 0.5f, 0.5f, 0, image, SET(srgb, 1));
    EXPECT_COLOR(0.75f, 0.25f, 0.2159f, 0.2159f, 0.2159f, image, SET(srgb, 1));
    EXPECT_COLOR(0.75f, 0.25f, 0.502f, 0.502f, 0.502f, image, SET(srgb, 0));
    EXPECT_COLOR(0.45f, 0.55f, 1, 0, 0, image, SET_WORD(filter, nearest));
    EXPECT_COLOR(0.3f, 0.3f, 0.214f, 0.214f, 0.214f, image, SET(image, 1), SET(srgb, 1));
    EXPECT_COLOR(0.3f, 0.3f, 0.8f, 0.5f, 0.9f, image, SET(image, 2), SET(srgb, 1));
}

Test(texture, a_channel_fills_all_three_and_alpha_is_never_decoded) {
    EXPECT_COLOR(0.75f, 0.75f, 1, 1, 1, image, SET_WORD(channel, g));
    EXPECT_COLOR(0.75f, 0.5f, 0.3f, 0.3f, 0.3f, image, SET_WORD(channel, a), SET(srgb, 1));
    EXPECT_COLOR(0.3f, 0.3f, 0.25f, 0.25f, 0.25f, image, SET(image, 1), SET_WORD(channel, a), SET(srgb, 1));
    EXPECT_COLOR(0.75f, 0.25f, 0.8f, 0.8f, 0.8f, image, SET_WORD(channel, a), SET(invert, 0.5));
}

Test(texture, coordinates_are_picked_mapped_and_wrapped) {
    EXPECT_COLOR(1.25f, -0.25f, 1, 0, 0, image, SET_WORD(wrap_u, repeat));
    EXPECT_COLOR(0, 0.75f, 0.5f, 0.5f, 0, image, SET_WORD(wrap_u, repeat));
    EXPECT_COLOR(2.25f, 0.75f, 0, 1, 0, image, SET_WORD(wrap_u, clamp));
    EXPECT_COLOR(1.25f, 0.75f, 0, 1, 0, image, SET_WORD(wrap_u, mirror));
    EXPECT_COLOR(2.25f, -0.25f, 0, 0, 1, image, SET_WORD(wrap_u, mirror), SET_WORD(wrap_v, mirror));
    EXPECT_COLOR(0.25f, 0.25f, 0, 1, 0, image, SET(uv_set, 2));
    EXPECT_COLOR(0.25f, 0, 1, 0, 0, image, SET(u_row, 0, 1, 0.25), SET(v_row, 3, 0, 0));
    cr_expect(isfinite(mean3(color_at((rs_node)NODE(image, SET_WORD(wrap_u, mirror)), NAN, INFINITY))));
}

Test(texture, bytes_stay_bytes) {
    color_at((rs_node)NODE(image, SET(srgb, 1)), 0, 0);
    cr_expect_eq(fixture.texels.size, sizeof bytes);
}

Test(texture, a_checker_alternates_in_uv_or_in_the_users_space) {
#define SQUARES SET(scale, 4), SET(color_a, 1, 0, 0), SET(color_b, 0, 0, 1)
    EXPECT_COLOR(0.1f, 0.1f, 1, 0, 0, checker, SQUARES);
    EXPECT_COLOR(0.3f, 0.1f, 0, 0, 1, checker, SQUARES);
    EXPECT_COLOR(-0.1f, 0.3f, 1, 0, 0, checker, SQUARES);
    EXPECT_COLOR(0.3f, 0.1f, 0, 0, 1, checker, SQUARES, SET_WORD(space, world), SET(u_row, 0, 0, 0));
    const rs_queue far =
        fixture_pack((rs_scene){.origin = {-5e6 - 0.25, 0, 0},
                                .textures = LIST(rs_node, NODE(checker, SQUARES, SET_WORD(space, world)))});
    EXPECT_VEC3(
        texture_color(scene_buffers(&far), 0, (rs_texture_point){{.instance = RS_NO_INDEX}, {0.1f, 0, 0}}), 0,
        0, 1, 0);
}

Test(texture, noise_is_continuous_and_spread_around_a_half) {
    const int count = 20000;
    double sum = 0;
    double squares = 0;
    float steepest = 0;
    for (int i = 0; i < count; i++) {
        const rs_vec3 point = scale3(uniform_direction(), 20 * uniform());
        const float share = noise_share(point, 3);
        sum += share;
        squares += square(share - 0.5f);
        steepest = max_f(steepest, fabsf(noise_share(add3(point, splat3(1e-3f)), 3) - share));
    }
    cr_expect_float_eq(sum / count, 0.5, 0.01);
    cr_expect_float_eq(sqrt(squares / count), 0.2, 0.05);
    cr_expect_lt(steepest, 0.02f);
}

Test(texture, every_input_of_the_lobes_takes_one) {
#define FILLED(name) SET_TEXTURE(name, 0, 0.5, 0.5, 0.5)
    const rs_queue queue =
        pack_square((rs_node)NODE(pbr, FILLED(emission), FILLED(metallic), FILLED(roughness),
                                  FILLED(specular), FILLED(specular_color), FILLED(transmission),
                                  FILLED(subsurface), FILLED(clearcoat), FILLED(clearcoat_roughness),
                                  FILLED(sheen_color), FILLED(sheen_roughness), FILLED(anisotropy)),
                    (rs_node)NODE(image, SET(image, 2)), (rs_mesh)SQUARE(SQUARE_UVS), in_place);
    const rs_surface surface = fixture_surface(&queue, 0.3f, 0.3f, down);
    const rs_material_data m = shader_eval(&queue, &surface);
    const float inputs[] = {m.emission.x,          m.metallic,      m.roughness,       m.specular,
                            m.specular_color.x,    m.transmission,  m.subsurface,      m.clearcoat,
                            m.clearcoat_roughness, m.sheen_color.x, m.sheen_roughness, m.anisotropy};
    for (size_t i = 0; i < RS_COUNT(inputs); i++)
        cr_expect_float_eq(inputs[i], 0.4, 1e-6, "input %zu", i);
}

static float coverage_at(rs_node material, float x) {
    const rs_mesh mesh = SQUARE(SQUARE_UVS, FLOATS(color, 4, 1, 1, 1, 1, 1, 1, 1, 0, 1, 1, 1, 1, 1, 1, 1, 0));
    const rs_queue queue = pack_square(material, (rs_node)NODE(image, SET(image, 2)), mesh, in_place);
    cr_expect(scene_uses(&queue, RS_USES_CUT_OUTS));
    const rs_surface surface = fixture_surface(&queue, x, 0, down);
    return material_alpha(&queue, &surface);
}

Test(texture, coverage_is_the_product_of_value_texture_and_vertex_alpha) {
    cr_expect_float_eq(coverage_at((rs_node)NODE(pbr, WHITE), 0.25f), 0.75, 1e-6);
    cr_expect_float_eq(coverage_at((rs_node)NODE(pbr, SET_TEXTURE(alpha, 0, 0.5)), 0.25f), 0.3, 1e-6);
    cr_expect_eq(coverage_at((rs_node)NODE(pbr, SET(alpha_cutoff, 0.5)), 0.4f), 1);
    cr_expect_eq(coverage_at((rs_node)NODE(pbr, SET(alpha_cutoff, 0.5)), 0.6f), 0);
    cr_expect_eq(coverage_at((rs_node){.size = sizeof(rs_node), .type = "invisible"}, 0), 0);
}

Test(texture, a_light_sample_carries_the_texture_and_the_coverage) {
    const rs_queue queue =
        pack_square((rs_node)NODE(pbr, SET_TEXTURE(emission, 0, 2, 2, 2), SET(alpha, 0.25)),
                    (rs_node)NODE(image, SET(uv_set, 2)), square_mesh, in_place);
    const rs_vec3 point = {0.2f, 0.4f, 0.5f};
    for (uint32_t i = 0; i < 20; i++) {
        const rs_light_sample sample =
            emitter_sample(&queue, emitter_at(&queue, i % 2), point, 0, uniform2());
        const rs_vec3 at = add_scaled3(point, sample.direction, -point.z / sample.direction.z);
        const rs_surface surface = fixture_surface(&queue, at.x, at.y, down);
        cr_expect(near3(scale3(sample.weight, sample.pdf),
                        scale3(shader_eval(&queue, &surface).emission, 0.25f), 1e-4f));
    }
}

static rs_bsdf mapped_lobes(rs_node material, rs_node texture, rs_mesh mesh, rs_instance instance,
                            float side) {
    const rs_queue queue = pack_square(material, texture, mesh, instance);
    return lobes_on(&queue, fixture_surface(&queue, 0.3f, 0.3f, scale3(down, side)), vec3(0, 0, side), 0);
}

Test(texture, a_normal_map_follows_the_tangents_or_else_the_coordinates) {
    const rs_node bumpy = NODE(pbr, SET_TEXTURE(normal, 0, 1, 1, 1), SET(specular, 0));
    const rs_node toward_u = NODE(image, SET(image, 2));
    const rs_node toward_v = NODE(checker, SET(color_a, 0.5, 0.8, 0.9));
    const rs_instance mirrored = INSTANCE({1, 0, 0, 0}, {0, -2, 0, 0}, {0, 0, 1, 0});
    const rs_mesh given =
        SQUARE(SQUARE_UVS, FLOATS(tangent, 4, 0, 1, 0, -1, 0, 1, 0, -1, 0, 1, 0, -1, 0, 1, 0, -1));
    EXPECT_VEC3(mapped_lobes(bumpy, toward_u, square_mesh, in_place, 1).frame.z, 0.6f, 0, 0.8f, 1e-5f);
    EXPECT_VEC3(mapped_lobes(bumpy, toward_v, square_mesh, in_place, 1).frame.z, 0, 0.6f, 0.8f, 1e-5f);
    EXPECT_VEC3(mapped_lobes(bumpy, toward_u, square_mesh, in_place, -1).frame.z, -0.6f, 0, -0.8f, 1e-5f);
    EXPECT_VEC3(mapped_lobes(bumpy, toward_v, square_mesh, in_place, -1).frame.z, 0, -0.6f, -0.8f, 1e-5f);
    EXPECT_VEC3(mapped_lobes(bumpy, toward_v, square_mesh, mirrored, 1).frame.z, 0, -0.6f, 0.8f, 1e-5f);
    EXPECT_VEC3(
        mapped_lobes(bumpy, (rs_node)NODE(image, SET(image, 2), SET(uv_set, 2)), square_mesh, in_place, 1)
            .frame.z,
        0, -0.6f, 0.8f, 1e-5f);
    EXPECT_VEC3(mapped_lobes(bumpy, toward_u, given, in_place, 1).frame.z, 0, 0.6f, 0.8f, 1e-5f);
    EXPECT_VEC3(mapped_lobes(bumpy, toward_v, given, in_place, 1).frame.z, 0.6f, 0, 0.8f, 1e-5f);
    EXPECT_VEC3(mapped_lobes(bumpy, toward_v, given, mirrored, 1).frame.z, 0.6f, 0, 0.8f, 1e-5f);
    EXPECT_VEC3(mapped_lobes(bumpy, toward_v, given, in_place, -1).frame.z, -0.6f, 0, -0.8f, 1e-5f);
}

Test(texture, anisotropy_turns_from_the_tangent_toward_the_bitangent) {
    const rs_node brushed = NODE(pbr, SET(anisotropy, 0.5), SET(anisotropy_rotation, 30),
                                 SET_TEXTURE(anisotropy_direction, 0, 1, 1));
    const rs_node diagonal = NODE(checker, SET(color_a, 1, 1, 0));
    const float angle = 75 * RS_PI / 180;
    EXPECT_VEC3(mapped_lobes(brushed, diagonal, square_mesh, in_place, 1).frame.x, cosf(angle), sinf(angle),
                0, 1e-5f);
}

Test(texture, a_word_that_the_device_does_not_know_is_refused) {
    rs_error error;
    cr_expect_not(
        fixture_try((rs_scene){.textures = LIST(rs_node, NODE(checker, SET_WORD(space, object)))}, &error));
    cr_expect(strstr(error.message, "'space'"), "%s", error.message);
    cr_expect_not(fixture_try((rs_scene){.textures = LIST(rs_node, NODE(checker, SET(space, 1)))}, &error));
    cr_expect_not(fixture_try((rs_scene){.textures = LIST(rs_node, NODE(checker, SET(uv_set, 4)))}, &error));
}

static rs_queue pack_two_textures(rs_node material, const rs_node textures[2], const rs_image *pictures,
                                  size_t count) {
    return fixture_pack((rs_scene){.materials = {&material, 1, sizeof material},
                                   .textures = {textures, 2, sizeof *textures},
                                   .images = {pictures, count, sizeof *pictures},
                                   .meshes = {&square_mesh, 1, sizeof square_mesh},
                                   .instances = {&in_place, 1, sizeof in_place}});
}

Test(texture, a_texel_counts_by_its_alpha_where_that_is_the_coverage) {
    const rs_node textures[] = {NODE(image, SET(srgb, 0)), NODE(image, SET_WORD(channel, a))};
    const rs_queue queue =
        pack_two_textures((rs_node)NODE(pbr, SET_TEXTURE(base_color, 0, 1, 1, 1), SET_TEXTURE(alpha, 1, 1)),
                          textures, images, 1);
    const rs_surface beside_a_hole = fixture_surface(&queue, 0.25f, 0.4f, down);
    EXPECT_VEC3(shader_eval(&queue, &beside_a_hole).base_color, 1, 0, 0, 1e-3f);
    /* The alphas are 1, 0.2, 0 and 0.4. */
    const rs_surface middle = fixture_surface(&queue, 0.5f, 0.5f, down);
    EXPECT_VEC3(shader_eval(&queue, &middle).base_color, 1.2f / 1.6f, 0.4f / 1.6f, 0.2f / 1.6f, 1e-3f);
}

Test(texture, images_that_view_the_same_pixels_are_packed_once) {
    const rs_node textures[] = {NODE(image, SET(image, 0)), NODE(image, SET(image, 1))};
    const rs_queue queue = pack_two_textures((rs_node)NODE(pbr, SET_TEXTURE(base_color, 1, 1, 1, 1)),
                                             textures, (rs_image[]){images[0], images[0]}, 2);
    const rs_texture_data *table = RS_SCENE_TABLE(rs_texture_data, scene_buffers(&queue).scene, textures);
    cr_assert_eq(table[0].image.texels, table[1].image.texels);
}
