/* Finding, checking and choosing plugins. */
#include "tests/support/program.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void set_up(void) {
    workspace_enter();
    put_text("empty.ini", "[render]\nwidth = 8\nheight = 8\n");
}

TestSuite(loader, .init = set_up, .fini = workspace_leave);

#define ON_DEVICE(...) RUN("empty.ini", "--plugin-path", MOCK_PLUGINS, "--device", __VA_ARGS__)

Test(loader, each_fault_is_refused_with_its_cause) {
    EXPECT(ON_DEVICE("mok"), 2, "unknown device 'mok'", "did you mean 'mock'?");
    EXPECT(ON_DEVICE("foreign"), 2, "raysplit_foreign.so", "does not export rs_plugin_entry");
    EXPECT(ON_DEVICE("newer"), 2, "raysplit_newer.so", "version 2");
    EXPECT(ON_DEVICE("short"), 2, "raysplit_short.so", "lacks 'trace'");
    EXPECT(ON_DEVICE("absent"), 2, "the driver is not installed");
    EXPECT(ON_DEVICE("mock:0"), 2, "it is unplugged");
    EXPECT(ON_DEVICE("mock:3"), 2, "the plugin has 3");
    EXPECT(ON_DEVICE("mock:first"), 2, "NAME:INDEX");
    put_text("raysplit_text.so",
             "This is not a shared library, however long it goes on pretending to be one.");
    EXPECT(RUN("empty.ini", "--plugin-path", ".", "--device", "text"), 2,
           "raysplit_text.so: cannot be loaded");
    EXPECT(RUN("empty.ini", "--plugin-path", "nowhere"), 2, "nowhere");
    cr_assert(!file_exists("empty.png"));
}

Test(loader, a_longer_table_loads) {
    EXPECT(ON_DEVICE("long"), 0, "on long:1");
    cr_assert(image_mean("empty.png", 0) == 1);
}

Test(loader, auto_names_the_fastest_usable_device_among_broken_plugins) {
    EXPECT(ON_DEVICE("auto"), 0, "Using mock:2, Mock 2");
}

Test(loader, the_working_directory_is_never_searched) {
    cr_assert(symlink(MOCK_PLUGINS "/raysplit_mock.so", "raysplit_mock.so") == 0);
    setenv("RAYSPLIT_PLUGIN_PATH", "::", 1);
    EXPECT(RUN("empty.ini", "--device", "mock"), 2, "unknown device");
}

Test(loader, the_option_is_searched_before_the_environment) {
    setenv("RAYSPLIT_PLUGIN_PATH", "/nowhere:" MOCK_PLUGINS, 1);
    RENDER("empty.ini", "--device", "mock");
    cr_assert(mkdir("first", 0700) == 0);
    put_text("first/raysplit_mock.so", "");
    EXPECT(RUN("empty.ini", "--device", "mock", "--plugin-path", "first"), 2, "first/raysplit_mock.so");
}

Test(loader, motion_blur_is_refused_by_name) {
    EXPECT(ON_DEVICE("mock", "--turntable", "8", "--frames", "2", "--set", "camera.shutter=0.5"), 2,
           "'motion.camera'");
}

Test(loader, missing_features_are_refused_by_name) {
    EXPECT(ON_DEVICE("mock", "--set", "light a.type=sun", "--set", "light a.angle=3", "--set",
                     "object b.shape=quad", "--set", "film.view_transform=standard"),
           2, "'light.sun'", "'light.sun.angle'", "'material.pbr'", "'mesh.uv0'",
           "'view_transform.standard'");
    EXPECT(ON_DEVICE("mock", "--set", "render.max_bounces=12", "--set", "camera.fov=40.0"), 0, "Wrote");
}

Test(loader, a_plugin_without_splats_refuses_them_by_name) {
    put_bytes("a.splat", (const char[32]){0}, 32);
    EXPECT(ON_DEVICE("mock", "--set", "object a.file=a.splat"), 2, "'geometry.splats'");
}

Test(loader, only_the_device_keys_that_are_set_are_passed_in_plain_form) {
    const outcome *result =
        EXPECT(ON_DEVICE("mock", "--set", "device.max_allocation=1.5K", "--set", "device.sort=Off", "--set",
                         "device.x_clock=fast", "--set", "device.pool=7", "--set", "device.pool="),
               0, "option max_allocation=1536;", "option sort=false;", "option clock=fast;");
    cr_assert(!strstr(result->err, "pool") && !strstr(result->err, "schedule"));
}

Test(loader, a_device_that_fails_leaves_the_earlier_image) {
    put_text("empty.png", "earlier");
    EXPECT(ON_DEVICE("mock", "--set", "device.x_fail=1"), 1, "device 'mock:1': it fell off the bus");
    char *kept = read_text("empty.png");
    cr_assert_str_eq(kept, "earlier");
    free(kept);
}

Test(loader, counters_are_nested_by_group) {
    EXPECT(ON_DEVICE("mock", "--stats", "stats.json"), 0, "Wrote");
    const cJSON *stats = read_json("stats.json");
    cr_assert(json_at(stats, "cache.hits") == 3 && json_at(stats, "cache.misses") == 4 &&
              json_at(stats, "bus.bytes") == 5);
}

Test(loader, devices_lists_sound_and_broken_plugins) {
    const char *text = RENDER("devices", "--plugin-path", MOCK_PLUGINS)->out;
    cr_assert(strstr(text, "mock:1  Mock 1") && strstr(text, "it is unplugged") &&
              !strstr(text, "world.constant"));
    cr_assert(strstr(text, "newer  unusable") && strstr(text, "the driver is not installed"));
    cr_assert(strstr(text, "raysplit_wrecked.so: it crashes when it is loaded"));
    cr_assert(strstr(RENDER("devices", "--verbose", "--plugin-path", MOCK_PLUGINS)->out, "world.constant"));
    const cJSON *listing = parse_json(RENDER("devices", "--json", "--plugin-path", MOCK_PLUGINS)->out);
    cr_assert(json_at(listing, "plugins.3.devices.2.speed") == 2e6); /* absent, foreign, long, mock */
}
