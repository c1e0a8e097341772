/* Whole paths in furnaces, where the radiance is known whatever the shapes. */
#include "tests/render/measure.h"

TestSuite(furnace, .init = workspace_enter, .fini = workspace_leave);

Test(furnace, a_white_ball_vanishes_in_a_white_world) {
    const char *const materials[] = {"metallic=1\nroughness",
                                     "roughness",
                                     "transmission=1\nroughness",
                                     "transmission=1\nthin=true\nroughness",
                                     "clearcoat=1\nclearcoat_roughness",
                                     "sheen_color=1\nsheen_roughness",
                                     "metallic=1\nanisotropy=0.7\nroughness"};
    for (size_t i = 0; i < sizeof materials / sizeof *materials; i++)
        for (int step = 0; step <= 4; step++) {
            const int samples =
                i == 2 && step > 1 ? 1024 : 128; /* Rough solid glass has the longest paths. */
            /* The ball fills 71% of the image, so its own error is at most 1%. */
            const double radiance = mean_radiance("[render]\nsamples=%d\n[world]\ncolor=1\n"
                                                  "[camera]\nposition=1 2 10\nlook_at=0 0 0\nfov=5.87\n"
                                                  "[object ball]\nshape=sphere\nmaterial=white\n"
                                                  "[material white]\nbase_color=1\n%s=%g\n",
                                                  samples, materials[i], step / 4.0);
            EXPECT_WITHIN(0.007, radiance, 1, "%s=%g", materials[i], step / 4.0);
        }
}

#define GLOWING_ROOM                                            \
    "[camera]\nposition=0 0 0.4\nlook_at=0 0 0\nfov=70\n"       \
    "[material wall]\nbase_color=0.5\nspecular=0\nemission=1\n" \
    "[object room]\nshape=cube\nmaterial=wall\nscale=1 1.5 2\n"

Test(furnace, each_bounce_in_a_glowing_room_adds_a_term_of_the_geometric_series) {
    for (int bounces = 0; bounces < 3; bounces++)
        EXPECT_WITHIN(0.005, mean_radiance("[render]\nmax_bounces=%d\n" GLOWING_ROOM, bounces),
                      2 - pow(0.5, bounces + 1), "%d bounces", bounces);
    EXPECT_WITHIN(0.005, mean_radiance(GLOWING_ROOM), 2, "%s", "all bounces");
}

/* Here light samples and scattered rays share the work, so each lobe's value must agree with its sampler. */
Test(furnace, a_white_block_vanishes_in_a_glowing_room) {
    const char *const materials[] = {
        "diffuse_transmission=0.6\n",
        "iridescence=1\niridescence_ior=2\n",
        "transmission=1\ndispersion=2\nroughness=0.3\n",
        "metallic=1\nanisotropy=0.5\n",
        "transmission=1\n",
        "clearcoat=1\nclearcoat_roughness=0.3\nsheen_color=1\nsheen_roughness=0.5\n"};
    for (size_t i = 0; i < sizeof materials / sizeof *materials; i++)
        EXPECT_WITHIN(0.007,
                      mean_radiance("[render]\nsamples=256\n" GLOWING_ROOM
                                    "[object block]\nshape=cube\nmaterial=white\nscale=0.35\nrotate=30 40 0\n"
                                    "[material white]\nbase_color=1\n%s",
                                    materials[i]),
                      2, "%s", materials[i]);
}
