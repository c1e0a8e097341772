/* A small scene for each feature of docs/device-abi.md, drawn by the device and by the reference. Each of a
 * scene's parameters shows in its picture, so a feature that is declared and ignored fails. A scene with a
 * feature that the device does not declare is skipped. */
#include "host/conformance/compare.h"

#define FEATURE(check_name, text) \
    { .name = "feature." check_name, .run = compare_with_reference, .recipe = (text) }

#define BALL "place sphere normal uv0 scale=1.2,1.2,1.2 at=0,0.1,0;"
#define BOX "place cube uv0 turn=30;"
#define CLAY "material pbr base_color=0.8,0.4,0.2 specular=0;"
#define STILL_LIFE FLOOR CLAY BOX
#define PATTERN "texture image;"
#define BUMPS "texture image image=3;"
#define STRETCH " uv_set=1 u_row=1.7,0.6,-0.4 v_row=-0.5,2.1,-0.3 "
#define PAINTED "material pbr base_color=1,1,1@0 specular=0;"
#define STRETCHED_BOX PAINTED "place cube uv0 uv1 turn=30;"
#define PLANES " near=2.2 far=3.2;"
#define FOG "volume homogeneous absorption=0.1,0.2,0.3;"
#define HAZE "material invisible;" BOX "object solid interior=0;"

/* A material on a ball, with the pattern as texture 0 and a normal map as texture 1. */
#define SURFACE(name, parameters) \
    FEATURE("material." name, STUDIO "world image image=1;" PATTERN BUMPS "material pbr " parameters ";" BALL)
#define PLAIN_SURFACE(name, parameters) FEATURE("material." name, STUDIO "material pbr " parameters ";" BALL)
#define LIGHT(name, statements) \
    FEATURE("light." name, VIEW FLOOR "material pbr roughness=0.3;" BOX statements)
#define TEXTURE(name, parameters) FEATURE("texture." name, STUDIO "texture " parameters ";" STRETCHED_BOX)
#define PASS(name, channels) FEATURE("film." name, STUDIO CLAY BALL "film sums " channels ";")

#define COUNTS(of)                                                                                   \
    " " of ".0 " of ".1 " of ".2 " of ".3 " of ".4 " of ".5 " of ".6 " of ".7 " of ".8 " of ".9 " of \
    ".10 " of ".11 " of ".12 " of ".13 " of ".14"

/* clang-format off */
const check feature_checks[] = {
    FEATURE("sky", "world constant radiance=0.2,0.5,3;"),
    FEATURE("plain", STUDIO CLAY BOX),
    FEATURE("integrator.max_bounces", STUDIO CLAY BOX "integrator path max_bounces=0;"),
    FEATURE("integrator.clamp", STUDIO CLAY BOX "integrator path clamp=0.02;"),
    FEATURE("integrator.blur_glossy", VIEW FLOOR LAMP "material pbr metallic=1 roughness=0;" BOX
            "integrator path blur_glossy=0.7;"),
    FEATURE("integrator.learn", STUDIO CLAY BOX "integrator path learn=1;"),
    FEATURE("filter.box", STUDIO CLAY BOX "filter box;"),
    FEATURE("filter.gaussian", STUDIO CLAY BOX "filter gaussian;"),

    FEATURE("camera.lens", "material pbr emission=1,1,1;" BOX "camera perspective" POSE "fov=55 aperture_radius=0.8 focus_distance=6;"),
    FEATURE("camera.shift", STUDIO CLAY BOX "camera perspective" POSE "pixel_aspect=1.5 shift=0.2,-0.1;"),
    FEATURE("camera.orthographic", STUDIO CLAY BOX "camera orthographic" POSE "height=2.5;"),
    FEATURE("camera.latlong", STUDIO CLAY BOX "camera latlong" POSE ";"),
    FEATURE("camera.distortion", STUDIO CLAY BOX "camera perspective" POSE "fov=70 k1=0.9 k2=0.6 k3=0.7 k4=-0.3 k5=0.4 k6=0.5 p1=0.04 p2=-0.05;"),
    FEATURE("camera.fisheye", STUDIO CLAY BOX "camera fisheye" POSE "fov=140 pixel_aspect=1.2 shift=0.1,-0.1 k1=0.2 k2=-0.1 k3=0.1 k4=-0.03" PLANES),

    FEATURE("camera.perspective_planes", STUDIO CLAY BOX "camera perspective" POSE PLANES),
    FEATURE("camera.orthographic_planes", STUDIO CLAY BOX "camera orthographic" POSE "height=2.5" PLANES),
    FEATURE("camera.latlong_planes", STUDIO CLAY BOX "camera latlong" POSE PLANES),
    FEATURE("world.image", VIEW STILL_LIFE "world image image=1 strength=0.7 x_axis=0,0.6,0.8 y_axis=0,0.8,-0.6;"),
    FEATURE("world.hidden", VIEW CLAY BOX "world constant radiance=1,1,1 hidden=1 backdrop=0.1,0.3,0.2;"),
    FEATURE("world.hidden_image", VIEW CLAY BOX "world image image=1 hidden=1 backdrop=0.1,0.3,0.2;"),

    LIGHT("sphere", "light point position=0.8,1.5,1 intensity=6,5,4 radius=0.6;"),
    LIGHT("spot", "light spot position=0.6,2,1 direction=0,-0.8,-0.6 intensity=9,8,7 inner_angle=22 outer_angle=30 radius=0.4;"),
    LIGHT("range", "light point position=0.8,1.5,1 intensity=6,0,4 range=2.5; light spot position=-1,1,1 intensity=0,9,0 range=1.8;"),
    LIGHT("rectangle", "light rectangle position=0.5,1.5,1 edge_u=1.5,0,0 edge_v=0,0.4,0.7 radiance=5,4,3;"),
    LIGHT("disc", "light disc position=0.5,1.5,1 edge_u=1.5,0,0 edge_v=0,0.4,0.7 radiance=5,4,3;"),
    LIGHT("sun", "light sun direction=-0.6,-0.64,0.48 irradiance=3,2,1 angle=40;"),
    LIGHT("many", LAMP "light point position=-1,0,1 intensity=1,0,0 radius=0.1; light point position=1,0,0 intensity=0,1,0;"
          "light sun direction=0.6,-0.8,0; material pbr emission=2,3,4; place sphere at=-0.9,0,0 scale=0.4,0.4,0.4;"),

    FEATURE("mesh.normal", STUDIO CLAY "place cube normal turn=30;"),
    FEATURE("mesh.color", STUDIO "material pbr specular=0; place cube color at=-0.7,0,0 scale=0.6,0.6,0.6;"
            "place cube byte_color scale=0.6,0.6,0.6; place cube short_color at=0.7,0,0 scale=0.6,0.6,0.6;"),
    FEATURE("mesh.slots", STUDIO CLAY "place cube slots turn=30;"),
    FEATURE("mesh.instances", STUDIO CLAY "place sphere normal scale=0.5,1,0.5; place again at=0.7,0,0 scale=-0.6,0.4,0.9 turn=40;"
            "material pbr transmission=1 roughness=0; place again at=-0.7,0,0 scale=0.7,-0.7,0.7;"),
    FEATURE("mesh.glowing_instances", VIEW FLOOR "material pbr emission=4,2,1; place sphere scale=0.3,0.3,0.3;"
            "place again at=1,0,0 scale=-0.6,0.1,0.3 turn=40; material pbr emission=1,2,4; place again at=-1,0,0 scale=0.2,0.5,0.2;"),
    FEATURE("mesh.uv_sets", STUDIO "texture image uv_set=2; texture image uv_set=3;"
            "material pbr base_color=1,1,1@0 emission=1,1,1@1; place cube uv0 uv1 uv2 uv3 turn=30;"),
    FEATURE("mesh.tangent", STUDIO BUMPS "material pbr specular=0 normal=1,1,1@0; place sphere normal uv0 tangent;"),

    PLAIN_SURFACE("plastic", "base_color=0.1,0.2,0.6 roughness=0.25 ior=2.5"),
    PLAIN_SURFACE("metal", "base_color=0.9,0.6,0.3 metallic=1 roughness=0.8"),
    PLAIN_SURFACE("mirror", "metallic=1 roughness=0"),
    PLAIN_SURFACE("glass", "base_color=1,1,1 transmission=1 roughness=0"),
    PLAIN_SURFACE("frosted_glass", "base_color=0.9,1,0.9 transmission=1 roughness=0.4"),
    PLAIN_SURFACE("emission", "emission=1,2,3"),
    PLAIN_SURFACE("unlit", "base_color=0.2,0.7,0.4 unlit=1"),
    PLAIN_SURFACE("specular", "base_color=0.02,0.02,0.02 specular=0.6 specular_color=9,3,1"),
    PLAIN_SURFACE("thin", "transmission=1 roughness=0.2 thin=1"),
    PLAIN_SURFACE("attenuation", "transmission=1 roughness=0 attenuation_color=0.9,0.5,0.2 attenuation_distance=0.4"),
    PLAIN_SURFACE("alpha", "alpha=0.4"),
    PLAIN_SURFACE("clearcoat", "base_color=0.05,0,0 clearcoat=1 clearcoat_roughness=0.3"),
    PLAIN_SURFACE("sheen", "base_color=0.05,0,0.1 sheen_color=0.9,0.7,0.5 sheen_roughness=0.6"),
    PLAIN_SURFACE("anisotropy", "metallic=1 roughness=0.3 anisotropy=0.9 anisotropy_rotation=50 anisotropy_direction=1,0.2"),
    PLAIN_SURFACE("iridescent_metal", "base_color=0.4,0.4,0.4 metallic=1 roughness=0.4 iridescence=1 iridescence_ior=2 iridescence_thickness=300"),
    PLAIN_SURFACE("iridescent_glass", "base_color=1,1,1 transmission=1 roughness=0 iridescence=1 iridescence_ior=3"),
    FEATURE("material.dispersion", VIEW "world image image=1; material pbr base_color=1,1,1 transmission=1 roughness=0 dispersion=30;" BALL),
    PLAIN_SURFACE("diffuse_transmission", "base_color=0.8,0.2,0.1 diffuse_transmission=0.7 diffuse_transmission_color=0.2,0.9,0.4"),
    PLAIN_SURFACE("subsurface", "base_color=0.9,0.7,0.5 subsurface=1 subsurface_radius=0.8,0.4,0.2"),
    FEATURE("material.single_sided", VIEW LAMP SKY "material pbr base_color=0.9,0.1,0.1 single_sided=1;"
            "place quad scale=2,-1,2; material pbr base_color=0.1,0.9,0.1 single_sided=1; place quad scale=2,1,2;"),
    SURFACE("base_textures", "base_color=0.9,0.9,0.9@0 metallic=1@0 roughness=0.8@0"),
    SURFACE("emission_texture", "emission=3,3,3@0"),
    SURFACE("specular_textures", "base_color=0,0,0 specular=1@0 specular_color=9,9,9@0"),
    SURFACE("transmission_texture", "transmission=1@0"),
    SURFACE("cutout", "alpha=1@0 alpha_cutoff=0.5"),
    SURFACE("normal_map", "metallic=1 roughness=0.3 normal=2,2,1@1"),
    PLAIN_SURFACE("flat_normals", "normal=2,2,1 clearcoat=1 clearcoat_normal=2,2,1"),
    FEATURE("material.clearcoat_normal_map", VIEW "world image image=1 strength=9;" BUMPS
            "material pbr base_color=0,0,0 specular=0 clearcoat=1 clearcoat_normal=3,3,1@0; place quad uv0 scale=5,1,5;"),
    SURFACE("clearcoat_textures", "base_color=0,0,0 specular=0 clearcoat=1@0 clearcoat_roughness=0.8@0"),
    SURFACE("sheen_textures", "base_color=0,0,0 sheen_color=1,1,1@0 sheen_roughness=1@0"),
    SURFACE("anisotropy_textures", "metallic=1 roughness=0.2 anisotropy=1@0 anisotropy_direction=1,1@1"),
    SURFACE("iridescence_textures", "base_color=0.3,0.3,0.3 metallic=1 iridescence=1@0 iridescence_ior=2.5 iridescence_thickness=350@0 iridescence_thickness_minimum=200"),
    SURFACE("diffuse_transmission_textures", "diffuse_transmission=1@0 diffuse_transmission_color=1,1,1@0"),
    SURFACE("subsurface_texture", "subsurface=1@0 subsurface_radius=0.8,0.8,0.8"),

    TEXTURE("image", "image srgb=1 channel=rgb wrap_u=repeat wrap_v=repeat filter=linear" STRETCH),
    TEXTURE("grey", "image image=2 invert=0.8"),
    TEXTURE("nearest", "image image=4 filter=nearest"),
    TEXTURE("clamp_mirror", "image wrap_u=clamp wrap_v=mirror" STRETCH),
    TEXTURE("mirror_clamp", "image wrap_u=mirror wrap_v=clamp" STRETCH),
    FEATURE("texture.channels", STUDIO "texture image channel=r; texture image channel=g; texture image channel=b;"
            "texture image channel=a; material pbr base_color=1,1,1@0 emission=1,1,1@1; place cube uv0 at=-0.55,0,0;"
            "material pbr base_color=1,1,1@2 emission=1,1,1@3; place again at=0.55,0,0;"),
    TEXTURE("checker", "checker color_a=0.9,0.1,0.1 color_b=0.1,0.2,0.9 scale=2 space=uv" STRETCH),
    TEXTURE("solid_checker", "checker space=world scale=2.5"),
    TEXTURE("noise", "noise color_a=0.9,0.1,0.1 color_b=0.1,0.2,0.9 scale=3 octaves=1 space=uv" STRETCH),
    TEXTURE("solid_noise", "noise space=world scale=4"),

    FEATURE("volume.homogeneous", STUDIO
            "volume homogeneous absorption=0.2,0.6,1 scattering=3,2,1 emission=0.1,0.2,0.6 anisotropy=0.7;" HAZE),
    FEATURE("volume.in_glass", STUDIO "volume homogeneous scattering=1,2,4; material pbr transmission=1 roughness=0;"
            BALL "object solid interior=0;"),
    FEATURE("volume.grid", STUDIO "volume grid grid=1 absorption=0.5,1,2 scattering=4,3,2 emission=0.2,0.4,1.2"
            " anisotropy=-0.6 x_row=1,0,0,0.5 y_row=0,1,0,0.5 z_row=0,0,1,0.5;" HAZE),
    FEATURE("volume.sparse_fire", STUDIO "volume grid grid=2 absorption=2,2,2 emission=6,4,2 hottest=1.2 reddening=0,1,2"
            " x_row=1,0,0,0.5 y_row=0,1,0,0.5 z_row=0,0,1,0.5;" HAZE),
    FEATURE("volume.world", VIEW STILL_LIFE LAMP "volume homogeneous absorption=0.1,0.1,0.1 scattering=0.3,0.2,0.1;"
            "world constant volume=0;"),
    FEATURE("volume.image_world", VIEW STILL_LIFE LAMP FOG "world image image=1 volume=0;"),

    FEATURE("octree.full_depth", STUDIO CLAY "place octree turn=30; streaming lru lod=0;"),
    FEATURE("octree.level_of_detail", STUDIO CLAY "place octree turn=30; place again at=-1,0,-1 scale=1,-1,1; streaming lru lod=3;"),
    FEATURE("octree.preview", STUDIO CLAY "place octree resolution=16; streaming lru cache=16777216 preview=1;"),

    FEATURE("splats.instances", STUDIO CLAY "place splats; place again at=-1,0,-0.5 scale=-0.6,0.9,0.5 turn=40;"
            "film sums depth object_id;"),
    FEATURE("splats.shadow_catcher", VIEW LAMP SKY CLAY "place splats at=0,-0.6,0 scale=4,0.1,4; object solid shadow_catcher=1;" BALL
            "film sums transparency catcher.lit catcher.unshadowed catcher.coverage"
            " catcher.behind.r catcher.behind.g catcher.behind.b;"),

    FEATURE("motion.camera", STUDIO CLAY BOX "blur camera by=1,0.3,0;"),
    FEATURE("motion.instance", STUDIO "material pbr emission=2,1,0;" BOX "blur instance by=1,0,0;" CLAY
            "place octree at=-0.9,0,0; blur instance by=0,1,0;"),
    FEATURE("motion.light", VIEW STILL_LIFE "light point position=0,1,0.5 intensity=3,3,3 radius=0.2; blur light by=4,0,0;"),
    FEATURE("motion.vertices", STUDIO "material pbr emission=0,0.1,0.2;" BALL "blur position by=2,0,0; blur normal by=0,0,4;"),
    FEATURE("motion.splats", STUDIO CLAY "place splats; blur instance by=1.5,0,0;"),

    FEATURE("object.holdout", STUDIO CLAY BALL "object solid holdout=1; film sums transparency;"),
    FEATURE("object.no_camera", STUDIO CLAY BOX "object solid no_camera=1;"),
    FEATURE("object.no_shadows", STUDIO CLAY BOX "object solid no_shadows=1;"),
    FEATURE("object.no_bounces", STUDIO CLAY BOX "object solid no_bounces=1;"),
    FEATURE("object.shadow_catcher", VIEW LAMP SKY FLOOR "object solid shadow_catcher=1;" CLAY BALL
            "film sums transparency catcher.lit catcher.unshadowed catcher.coverage"
            " catcher.behind.r catcher.behind.g catcher.behind.b;"),
    FEATURE("film.transparency", VIEW LAMP SKY CLAY BALL "integrator path transparent=1; film sums transparency;"),
    FEATURE("film.transparent_glass", VIEW LAMP SKY FLOOR "object solid shadow_catcher=1;"
            "material pbr base_color=1,0.6,0.3 transmission=1 roughness=0;" BALL
            "integrator path transparent=1 transparent_glass=1; film sums transparency catcher.lit"
            " catcher.unshadowed catcher.coverage catcher.behind.r catcher.behind.g catcher.behind.b;"),
    PASS("guides", "albedo.r albedo.g albedo.b normal.x normal.y normal.z"),
    PASS("light", "direct.r direct.g direct.b even"),
    PASS("centre", "depth object_id"),
    FEATURE("film.labels", STUDIO CLAY BALL "film sums position.x position.y position.z surface_normal.x surface_normal.y"
            " surface_normal.z uv.u uv.v part_id material_id class_id;"),
    FEATURE("film.flow", STUDIO CLAY BALL "next camera by=0.2,0,0; next instance by=0,0.3,0; next position by=0.5,0,0;"
            "film sums flow.x flow.y;"),
    PASS("counts", COUNTS("object_counts") COUNTS("material_counts")),
    FEATURE("film.occlusion", STUDIO CLAY BALL "integrator path occlusion_distance=0.3; film sums occlusion;"),
    {0}};
/* clang-format on */
