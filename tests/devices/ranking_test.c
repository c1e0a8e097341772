/* How `--device auto` ranks OpenCL devices, given what the drivers of real ones report. */
#include "plugins/opencl/speed.h"

#include <criterion/criterion.h>

#define GPU(maker, units, clock, built_in)                                                             \
    {                                                                                                  \
        .type = CL_DEVICE_TYPE_GPU, .vendor = (maker), .compute_units = (units), .megahertz = (clock), \
        .shares_host_memory = (built_in)                                                               \
    }

static const opencl_device iris_xe = GPU(0x8086, 96, 1300, true), radeon_780m = GPU(0x1002, 6, 2800, true),
                           large_built_in = GPU(0x1002, 40, 2900, true), mx_250 = GPU(0x10de, 3, 1580, false),
                           rx_6400 = GPU(0x1002, 6, 2320, false), arc_a770 = GPU(0x8086, 512, 2400, false),
                           rtx_4090 = GPU(0x10de, 128, 2520, false), no_clock = GPU(0, 4, 0, false);

static bool beats(opencl_device first, opencl_device second) {
    const opencl_device both[] = {first, second};
    return opencl_speed(&both[0], both, 2) > opencl_speed(&both[1], both, 2);
}

Test(ranking, every_card_beats_every_built_in_gpu) {
    const opencl_device cards[] = {mx_250, rx_6400, arc_a770, rtx_4090, no_clock};
    for (size_t i = 0; i < sizeof cards / sizeof *cards; i++)
        cr_expect(beats(cards[i], iris_xe) && beats(cards[i], radeon_780m) && beats(cards[i], large_built_in),
                  "card %zu", i);
}

Test(ranking, many_small_units_do_not_beat_fewer_large_ones) {
    cr_expect(beats(rtx_4090, arc_a770) && beats(arc_a770, rx_6400));
}

Test(ranking, a_card_that_cannot_be_used_holds_no_other_gpu_down) {
    opencl_device both[] = {large_built_in, mx_250};
    both[1].unusable = "its driver has no compiler";
    cr_expect(opencl_speed(&both[0], both, 2) == opencl_speed(&both[0], both, 1));
}
