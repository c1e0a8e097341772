/* glTF: materials and textures. */
#include "gltf_files.h"

TestSuite(gltf_material, .init = start_gltf, .fini = leave_scratch);

/* Texture 0 has alpha, texture 1 has none, and texture 2 is missing. */
static model load_material(const char *material) {
    put_png("a.png", 1, PNG_FORMAT_RGBA, "abcd");
    put_png("b.png", 1, PNG_FORMAT_RGB, "abc");
    if (gltf.count == 1)
        FLOATS(2, 0.25F, 0.125F, 1, 0, 0, 1);
    char members[4096] = "";
    APPEND(
        members,
        MESH(
            "'material':0,'attributes':{'POSITION':0,'TEXCOORD_0':1,'TEXCOORD_1':1,'TEXCOORD_2':1}") "," ONE_NODE
                                                                                                     ",'"
                                                                                                     "images'"
                                                                                                     ":[{'"
                                                                                                     "uri':'"
                                                                                                     "a.png'}"
                                                                                                     ",{'uri'"
                                                                                                     ":'b."
                                                                                                     "png'},{"
                                                                                                     "'uri':'"
                                                                                                     "lost."
                                                                                                     "png'},{"
                                                                                                     "'uri':'"
                                                                                                     "a.png'}"
                                                                                                     "],"
                                                                                                     "'sample"
                                                                                                     "rs':[{'"
                                                                                                     "magFilt"
                                                                                                     "er':"
                                                                                                     "9728,'"
                                                                                                     "wrapS':"
                                                                                                     "33071,'"
                                                                                                     "wrapT':"
                                                                                                     "33648}]"
                                                                                                     ",'"
                                                                                                     "texture"
                                                                                                     "s':[{'"
                                                                                                     "source'"
                                                                                                     ":0,'"
                                                                                                     "sampler"
                                                                                                     "':0},"
                                                                                                     "{'"
                                                                                                     "source'"
                                                                                                     ":2,'"
                                                                                                     "extensi"
                                                                                                     "ons':{'"
                                                                                                     "EXT_"
                                                                                                     "texture"
                                                                                                     "_webp':"
                                                                                                     "{'"
                                                                                                     "source'"
                                                                                                     ":1}}},{"
                                                                                                     "'source"
                                                                                                     "':2},{'"
                                                                                                     "source'"
                                                                                                     ":3}],'"
                                                                                                     "materia"
                                                                                                     "ls':[{%"
                                                                                                     "s}]",
        material);
    return expect_gltf(members, 1, 0.5);
}

#define EXPECT_VALUE(name, ...)                                          \
    do {                                                                 \
        cr_assert(parameter(&loaded, 0, name), "'%s' is not set", name); \
        EXPECT_NEAR(parameter(&loaded, 0, name)->number, __VA_ARGS__);   \
    } while (0)

Test(gltf_material, defaults_are_those_of_gltf) {
    model loaded = load_material("");
    EXPECT_VALUE("base_color", 1, 1, 1);
    EXPECT_VALUE("metallic", 1);
    EXPECT_VALUE("roughness", 1);
    EXPECT_VALUE("single_sided", 1);
    cr_assert(count_values(material_of(&loaded, 0)) == 4 && loaded.images.count == 0 && !*warned);
    model_free(&loaded);
}

Test(gltf_material, extensions) {
    model loaded = load_material(
        "'emissiveFactor':[1,0.5,0],'extensions':{'KHR_materials_emissive_strength':{'emissiveStrength':13},"
        "'KHR_materials_specular':{'specularFactor':0.3,'specularColorFactor':[2,0.2,0.1]},"
        "'KHR_materials_ior':{'ior':1.33},'KHR_materials_transmission':{'transmissionFactor':0.7},"
        "'KHR_materials_volume':{'thicknessFactor':1,'attenuationDistance':2.5,'attenuationColor':[0.9,0.6,0."
        "3]},"
        "'KHR_materials_clearcoat':{'clearcoatFactor':0.6,'clearcoatRoughnessFactor':0.1},"
        "'KHR_materials_sheen':{'sheenColorFactor':[0.1,0.2,0.3],'sheenRoughnessFactor':0.4},"
        "'KHR_materials_anisotropy':{'anisotropyStrength':0.8,'anisotropyRotation':1}}");
    EXPECT_VALUE("emission", 13, 6.5, 0);
    EXPECT_VALUE("specular", 0.3);
    EXPECT_VALUE("specular_color", 2, 0.2, 0.1);
    EXPECT_VALUE("ior", 1.33);
    EXPECT_VALUE("transmission", 0.7);
    EXPECT_VALUE("attenuation_color", 0.9, 0.6, 0.3);
    EXPECT_VALUE("attenuation_distance", 2.5);
    EXPECT_VALUE("clearcoat", 0.6);
    EXPECT_VALUE("clearcoat_roughness", 0.1);
    EXPECT_VALUE("sheen_color", 0.1, 0.2, 0.3);
    EXPECT_VALUE("sheen_roughness", 0.4);
    EXPECT_VALUE("anisotropy", 0.8);
    EXPECT_VALUE("anisotropy_rotation", 57.29578);
    cr_assert(!parameter(&loaded, 0, "thin") && !parameter(&loaded, 0, "single_sided"));
    model_free(&loaded);
    loaded = load_material("'extensions':{'KHR_materials_transmission':{'transmissionFactor':1}}");
    EXPECT_VALUE("thin", 1);
    model_free(&loaded);
}

Test(gltf_material, textures_take_their_channels_and_encodings) {
    model loaded = load_material(
        "'alphaMode':'MASK','normalTexture':{'index':1,'scale':0.5,'texCoord':2},"
        "'pbrMetallicRoughness':{'baseColorTexture':{'index':0},'metallicRoughnessTexture':{'index':3}}");
    cr_assert(node_given(texture_of(&loaded, 0, "base_color"), "srgb") &&
              !node_given(texture_of(&loaded, 0, "roughness"), "srgb") &&
              !node_given(texture_of(&loaded, 0, "normal"), "srgb"));
    const char *choices[][3] = {{"metallic", "channel", "b"},  {"roughness", "channel", "g"},
                                {"alpha", "channel", "a"},     {"alpha", "wrap_u", "clamp"},
                                {"alpha", "wrap_v", "mirror"}, {"base_color", "filter", "nearest"}};
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        cr_assert_str_eq(texture_parameter(&loaded, 0, choices[i][0], choices[i][1])->text, choices[i][2]);
    EXPECT_VALUE("alpha_cutoff", 0.5);
    EXPECT_VALUE("normal", 0.5, 0.5, 1);
    const model_mesh *mesh = loaded.meshes.data;
    cr_assert(texture_parameter(&loaded, 0, "normal", "uv_set")->number[0] == 2 && mesh->further_uvs[1] &&
              !mesh->further_uvs[0]);
    cr_assert(loaded.images.count == 2 && loaded.images.data->format == RS_FORMAT_U8 && !*warned);
    model_free(&loaded);
}

/* glTF takes (0.25, 0.125) to (0.5, 0.375), then a quarter turn to (0.375, -0.5), then to (0.475, -0.3). */
Test(gltf_material, v_runs_downward_through_a_transform_too) {
    model loaded = load_material(
        "'pbrMetallicRoughness':{'baseColorTexture':{'index':1,'extensions':{'KHR_texture_transform':"
        "{'offset':[0.1,0.2],'rotation':1.5707963,'scale':[2,3]}}}}");
    const float *uv = loaded.meshes.data->uvs;
    cr_assert(uv[0] == 0.25F && uv[1] == 0.875F);
    double moved[2];
    for (size_t i = 0; i < 2; i++) {
        const double *row = texture_parameter(&loaded, 0, "base_color", i ? "v_row" : "u_row")->number;
        moved[i] = row[0] * uv[0] + row[1] * uv[1] + row[2];
    }
    EXPECT_NEAR(moved, 0.475, 1 + 0.3);
    model_free(&loaded);
}

Test(gltf_material, opaque_materials_ignore_alpha_and_unlit_ones_all_else) {
    model loaded = load_material(
        "'doubleSided':true,'emissiveFactor':[1,1,1],'extensions':{'KHR_materials_unlit':{}},"
        "'pbrMetallicRoughness':{'baseColorFactor':[1,0,0,0.5],'baseColorTexture':{'index':0}}");
    EXPECT_VALUE("unlit", 1);
    EXPECT_VALUE("base_color", 1, 0, 0);
    cr_assert_eq(count_values(material_of(&loaded, 0)), 3); /* With the colour's texture. */
    model_free(&loaded);
}

Test(gltf_material, specular_glossiness) {
    model loaded = load_material(
        "'extensions':{'KHR_materials_pbrSpecularGlossiness':{'diffuseFactor':[0.1,0.2,0.3,1],"
        "'specularFactor':[0.9,0.5,0.1],'glossinessFactor':0.75,'specularGlossinessTexture':{'index':0}}}");
    EXPECT_VALUE("base_color", 0.1, 0.2, 0.3);
    EXPECT_VALUE("specular_color", 0.9, 0.5, 0.1);
    EXPECT_VALUE("ior", 0);
    EXPECT_VALUE("roughness", 1);
    cr_assert(texture_parameter(&loaded, 0, "roughness", "invert")->number[0] == 0.75 &&
              !parameter(&loaded, 0, "metallic"));
    model_free(&loaded);
    loaded = load_material("'extensions':{'KHR_materials_pbrSpecularGlossiness':{'glossinessFactor':0.75,'"
                           "specularGlossinessTexture':{'index':1}}}");
    EXPECT_VALUE("roughness", 0.25);
    model_free(&loaded);
}

Test(gltf_material, thin_films_dispersion_and_translucency) {
    model loaded = load_material(
        "'extensions':{'KHR_materials_iridescence':{'iridescenceFactor':0.5,'iridescenceIor':1.8,"
        "'iridescenceThicknessMinimum':50,'iridescenceThicknessMaximum':700,"
        "'iridescenceThicknessTexture':{'index':1}},"
        "'KHR_materials_diffuse_transmission':{'diffuseTransmissionFactor':0.25,"
        "'diffuseTransmissionTexture':{'index':0},'diffuseTransmissionColorFactor':[0.1,0.2,0.3]},"
        "'KHR_materials_transmission':{'transmissionFactor':1},'KHR_materials_volume':{'thicknessFactor':1},"
        "'KHR_materials_dispersion':{'dispersion':2}}");
    EXPECT_VALUE("iridescence", 0.5);
    EXPECT_VALUE("iridescence_ior", 1.8);
    EXPECT_VALUE("iridescence_thickness", 700);
    EXPECT_VALUE("iridescence_thickness_minimum", 50);
    EXPECT_VALUE("diffuse_transmission", 0.25);
    EXPECT_VALUE("diffuse_transmission_color", 0.1, 0.2, 0.3);
    EXPECT_VALUE("dispersion", 2);
    const char *const inputs[][2] = {{"iridescence_thickness", "g"}, {"diffuse_transmission", "a"}};
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        const uint32_t texture = node_texture(model_node(&loaded, NODE_MATERIAL, 0), inputs[i][0]);
        cr_assert_str_eq(node_text(model_node(&loaded, NODE_TEXTURE, texture), "channel"), inputs[i][1]);
    }
    model_free(&loaded);
}

Test(gltf_material, a_lost_texture_warns_and_takes_its_glow_along) {
    model loaded = load_material(
        "'emissiveFactor':[1,1,1],'emissiveTexture':{'index':2},'normalTexture':{'index':0,'texCoord':4}");
    cr_assert(!parameter(&loaded, 0, "emission") && !parameter(&loaded, 0, "normal"));
    cr_assert(strstr(warned, "a texture is left out: images[2]: lost.png") && strstr(warned, "TEXCOORD_4"),
              "%s", warned);
    model_free(&loaded);
}
