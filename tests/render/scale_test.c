/* A scene looks the same in any units, on a floor of any width, and beside light of any strength. */
#include "tests/render/on_devices.h"

TestSuite(scale, .init = workspace_enter, .fini = workspace_leave);

/* A black ball of radius 1/2 rests on a white floor, at `place` along it, under an even sky. At a distance r
 * from where they touch it hides the share (1/2)^3 / (r^2 + 1/4)^(3/2) of the sky (Howell's catalogue, factor
 * B-39). */
static void expect_contact_shadow(double width, double tilt_degrees, double place, double floor_shift) {
    const double tilt = tilt_degrees * M_PI / 180, y = cos(tilt), z = sin(tilt), r = 0.3;
    FILE *text = start_scene();
    fprintf(text,
            "[world]\ncolor=1\n[material white]\nbase_color=1\nspecular=0\n[material "
            "black]\nbase_color=0\nspecular=0\n"
            "[camera]\nposition=%.9g %.9g %.9g\nlook_at=%.9g 0 0\nfov=0.01\n"
            "[object floor]\nshape=quad\nmaterial=white\nscale=%g\nrotate=%g 0 0\ntranslate=%g 0 0\n"
            "[object ball]\nshape=sphere\nmaterial=black\ntranslate=%g %.9g %.9g\n",
            place + 2, 0.3 * y, 0.3 * z, place + r, width, tilt_degrees, floor_shift, place, y / 2, z / 2);
    fclose(text);
    EXPECT_WITHIN(0.01, RENDER_SCENE("--size", "8x8", "--samples", "256"), 1 - 0.125 / pow(r * r + 0.25, 1.5),
                  "a floor %g wide, tilted by %g, at %g", width, tilt_degrees, place);
}

TEST_EVERYWHERE(scale, a_vast_floor_keeps_the_shadow_at_a_balls_foot) {
    expect_contact_shadow(1e5, 0, 0, 0);
    expect_contact_shadow(1e5, 31, 50, 0);
    expect_contact_shadow(1e5, 31, 45000, 0);
    expect_contact_shadow(1e8, 31, 0, 2.3e7);
}

/* The floor and the block are one mesh, with colours in bytes that run from black to white across the floor.
 */
Test(scale, a_vast_triangle_keeps_its_colours) {
    put_text("floor.ply",
             "ply\nformat ascii 1.0\nelement vertex 7\nproperty float x\nproperty float y\nproperty float z\n"
             "property uchar red\nproperty uchar green\nproperty uchar blue\nelement face 2\n"
             "property list uchar int vertex_indices\nend_header\n"
             "-3e5 0 -1e5 0 0 0\n-3e5 0 1e5 0 0 0\n1e5 0 1e5 255 255 255\n1e5 0 -1e5 255 255 255\n"
             "0 -1 0 0 0 0\n1 -1 0 0 0 0\n0 -1 1 0 0 0\n4 0 1 2 3\n3 4 5 6\n");
    put_text("scene.ini",
             "[world]\ncolor=1\n[camera]\nposition=0 2 0\nlook_at=0 0 0\n"
             "[material white]\nbase_color=1\nspecular=0\n[object floor]\nfile=floor.ply\nmaterial=white\n");
    EXPECT_WITHIN(1e-3, RENDER_SCENE("--size", "8x8", "--samples", "4"), 0.75, "%s",
                  "three quarters of the way");
}

/* Everything that has a length, or a quantity for each length or area. */
static void write_still_life(double s) {
    FILE *text = start_scene();
    fprintf(text, "[render]\nocclusion_distance=%g\n[film]\npasses=depth occlusion\n", s);
    fprintf(text, "[camera]\nposition=0 %g %g\nlook_at=0 0 0\naperture_radius=%g\nnear=%g\nfar=%g\n", s,
            3 * s, 0.05 * s, s, 5 * s);
    fprintf(text, "[world]\ncolor=0.1\n[light sun]\ntype=sun\ndirection=1 -2 -1\nirradiance=0.5\n");
    fprintf(text, "[light point]\ntype=point\nposition=%g %g 0\nintensity=%g\n", s, s, s * s);
    fprintf(text, "[light spot]\ntype=spot\nposition=0 %g 0\nintensity=%g\nradius=%g\n", 2 * s, 2 * s * s,
            0.1 * s);
    fprintf(text, "[light ball]\ntype=sphere\nposition=%g %g 0\nradiance=9\nradius=%g\n", -s, s, 0.2 * s);
    fprintf(text, "[light panel]\ntype=rectangle\nposition=0 %g %g\nsize=%g\n", s, s, s);
    fprintf(text, "[light disc]\ntype=disc\nposition=0 %g %g\nradius=%g\n", s, -s, s / 2);
    fprintf(
        text,
        "[texture tiles]\ntype=noise\nspace=world\nscale=%g\n[material floor]\nbase_color_texture=tiles\n",
        2 / s);
    fprintf(text,
            "[material glass]\ntransmission=1\nroughness=0\nattenuation_color=0.3\nattenuation_distance=%g\n",
            s);
    fprintf(text, "[material wax]\nsubsurface=1\nsubsurface_radius=%g\n[material glow]\nemission=2\n",
            0.2 * s);
    fprintf(text, "[volume smoke]\nscattering=%g\nabsorption=%g\nemission=%g\ngrid=smoke.nrrd\n", 2 / s,
            1 / s, 1 / s);
    fprintf(text, "[object floor]\nshape=quad\nmaterial=floor\nscale=%g\ntranslate=0 %g 0\n", 6 * s,
            -0.31 * s);
    const char *const things[] = {
        "sphere\nmaterial=glass", "cube\nmaterial=wax",    "cube\nmaterial=none\ninterior=smoke",
        "sphere\nmaterial=glow",  "sphere\nmaterial=glow", "sphere\nmaterial=glow"};
    for (int i = 0; i < 6; i++)
        fprintf(text, "[object o%d]\nshape=%s\nscale=%g\ntranslate=%g 0 %g\n", i, things[i], 0.6 * s,
                (i % 3 - 1) * 0.7 * s, i < 3 ? 0.5 * s : -s);
    fclose(text);
}

static double channel_mean(const char *channel) {
    size_t count;
    float *values = read_channel("measured.exr", channel, &count);
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    free(values);
    return sum / (double)count;
}

TEST_EVERYWHERE(scale, units_do_not_show) {
    put_text("smoke.nrrd",
             "NRRD0004\ntype: float\ndimension: 3\nsizes: 2 2 2\nencoding: ascii\n\n0 1 2 1 0 1 2 3\n");
    write_still_life(1);
    const double light = RENDER_SCENE("--size", "24x16", "--samples", "32");
    const double depth = channel_mean("depth.Z"), open = channel_mean("occlusion.Y");
    const double sizes[] = {1e-9, 1e9};
    for (size_t i = 0; i < 2; i++) {
        write_still_life(sizes[i]);
        EXPECT_WITHIN(0.01, RENDER_SCENE("--size", "24x16", "--samples", "32"), light, "light at %g",
                      sizes[i]);
        EXPECT_WITHIN(1e-3, channel_mean("depth.Z") / sizes[i], depth, "depth at %g", sizes[i]);
        EXPECT_WITHIN(0.01, channel_mean("occlusion.Y"), open, "occlusion at %g", sizes[i]);
    }
}

Test(scale, a_bare_models_units_do_not_show) {
    double means[3];
    for (int i = 0; i < 3; i++) {
        const double s = (const double[]){1, 1e-9, 1e9}[i];
        char text[256];
        snprintf(text, sizeof text,
                 "v 0 0 0\nv %g 0 0\nv 0 %g 0\nv 0 0 %g\ns 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n", s, s, s);
        put_text("model.obj", text);
        RENDER("model.obj", "--size", "16x16", "--samples", "16", "-o", "model.exr");
        means[i] = image_mean("model.exr", 0);
        EXPECT_WITHIN(0.005, means[i], means[0], "a size of %g", s);
    }
}

/* Two instances share the tree of a mesh that is in extreme units itself. Its colours show where rays meet
 * it. */
TEST_EVERYWHERE(scale, a_shared_meshs_units_do_not_show) {
    enum {
        FILLERS = 9000
    };
    const double sizes[] = {1e-9, 1e9};
    for (size_t i = 0; i < 2; i++) {
        const double s = sizes[i];
        FILE *text = fopen("mesh.obj", "w");
        cr_assert(text);
        fprintf(text, "v 0 0 0 0 0 0\nv %g 0 0 1 1 1\nv 0 %g 0 0 0 0\nf 1 2 3\n", s, s);
        for (int k = 0; k < FILLERS; k++)
            fprintf(text, "v 0 0 %g 0 0 0\nf 1 3 -1\n", -s * (1 + (double)k / FILLERS));
        fclose(text);
        text = start_scene();
        fprintf(text,
                "[camera]\nposition=%g %g %g\nlook_at=%g %g 0\nfov=0.1\n[material "
                "flat]\nunlit=true\nbase_color=1\n"
                "[object a]\nfile=mesh.obj\nmaterial=flat\n[object b]\nfile=mesh.obj\ntranslate=%g 0 0\n",
                s / 4, s / 4, s, s / 4, s / 4, -2 * s);
        fclose(text);
        EXPECT_WITHIN(1e-3, RENDER_SCENE("--size", "2x2", "--samples", "4"), 0.25, "a size of %g", s);
    }
}

/* Walls that glow with 1 and reflect half are at 2. So are those of a ball of radius 1/2 that reflect half,
 * around a point of intensity pi / 2. */
TEST_EVERYWHERE(scale, a_dim_room_keeps_its_light_beside_a_bright_world) {
    const char *const rooms[] = {"[world]\ncolor=1e5\n[material wall]\nemission=1e-5\n",
                                 "[light sun]\ntype=sun\nirradiance=1e5\n[light "
                                 "lamp]\ntype=point\nintensity=1.5707963e-5\n[material wall]\n"};
    for (size_t i = 0; i < 2; i++) {
        FILE *text = start_scene();
        fprintf(text,
                "%sbase_color=0.5\nspecular=0\n[camera]\nposition=0.1 0 0\nlook_at=1 0 0\n"
                "[object room]\nshape=sphere\nmaterial=wall\n",
                rooms[i]);
        fclose(text);
        EXPECT_WITHIN(0.02, RENDER_SCENE("--size", "8x8", "--samples", "64"), 2e-5, "%s", rooms[i]);
    }
}
