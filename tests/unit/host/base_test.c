/* Numbers, text, JSON and output files. */
#include "files.h"
#include "host/base/json.h"
#include "host/base/number.h"
#include "host/base/output.h"
#include "host/base/path.h"
#include "host/base/scope.h"
#include "host/image/write.h"

#include <glob.h>
#include <signal.h>
#include <sys/inotify.h>
#include <sys/resource.h>
#include <sys/time.h>

TestSuite(base, .init = enter_scratch, .fini = leave_scratch);

Test(base, numbers_round_as_strtod_does) {
    unsigned short seed[3] = {1, 2, 3};
    size_t wrong = 0;
    for (int i = 0; i < 20000; i++) {
        char text[64];
        double value;
        snprintf(text, sizeof text, "%.*g", 1 + i % 21, (erand48(seed) - 0.5) * pow(10, i % 61 - 30));
        wrong += !parse_double(span_of(text), &value) || value != strtod(text, NULL);
    }
    cr_assert_eq(wrong, 0);
    const char *bad[] = {"", "-", ".", "1,5", "1e", "0x10", "1.2.3"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        cr_assert(!parse_double(span_of(bad[i]), &(double){0}), "%s", bad[i]);
}

static void expect_found(const char *written, const char *expected) {
    char *path = path_find("", written);
    cr_expect_str_eq(path, expected);
    free(path);
}

Test(base, a_folder_is_listed_once_for_all_names_in_another_case) {
    call_scope scope;
    scope_enter(&scope, NULL, (rs_text_list){0});
    cr_assert(mkdir("Maps", 0700) == 0);
    const char *const names[][2] = {{"maps\\A.PNG", "Maps/a.png"}, {"MAPS/b.PNG", "Maps/B.png"}};
    put_text("Maps/b.png", "");
    for (size_t i = 0; i < COUNT_OF(names); i++)
        put_text(names[i][1], "");
    const int watcher = inotify_init1(IN_NONBLOCK);
    expect_found(names[0][0], names[0][1]);
    cr_assert(inotify_add_watch(watcher, "Maps", IN_ACCESS) >= 0);
    expect_found(names[1][0], names[1][1]);
    expect_found("maps/gone.png", "maps/gone.png");
    char events[256];
    cr_expect(read(watcher, events, sizeof events) < 0, "the folder was read again");
    close(watcher);
    cr_assert(rename("Maps/a.png", "Maps/A.png") == 0 &&
              utimes("Maps", (struct timeval[2]){{1, 0}, {1, 0}}) == 0);
    expect_found(names[0][0], "Maps/A.png");
    scope_leave(&scope);
}

Test(base, utf16_becomes_utf8) {
    put_bytes("a",
              "\xff\xfe"
              "a\0\xe9\0\x3d\xd8\x00\xde",
              10);
    input_file file;
    cr_assert(file_open("a", &file, &NO_ERROR) && file_decode_text(&file, &NO_ERROR));
    cr_assert(file.size == 7 && file_starts_with(&file, "a\xc3\xa9\xf0\x9f\x98\x80"));
    file_close(&file);
}

/* The text that it gives, "a" and a zero byte, looks like UTF-16 again. */
Test(base, decoding_twice_is_decoding_once) {
    input_file file = {.path = "a",
                       .data = (const uint8_t *)"\xff\xfe\xff\xfe"
                                                "a\0\0",
                       .size = 8};
    for (int pass = 0; pass < 2; pass++)
        cr_assert(file_decode_text(&file, &NO_ERROR) && file.size == 2 && memcmp(file.data, "a", 2) == 0);
    file_close(&file);
}

Test(base, utf16_without_its_mark_or_its_end_is_refused) {
    const struct {
        const char *bytes, *message;
        size_t size;
    } cases[] = {{"a\0b\0", "no byte order mark", 4},
                 {"\0a\0b", "no byte order mark", 4},
                 {"\xfe\xff\0z\0", "cut off", 5},
                 {"\xfe\xff\xd8\x3d\0z", "damaged", 6}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        input_file file = {.path = "a", .data = (const uint8_t *)cases[i].bytes, .size = cases[i].size};
        rs_error error = NO_ERROR;
        cr_assert(!file_decode_text(&file, &error) && strstr(error.message, cases[i].message), "case %zu", i);
        file_close(&file);
    }
}

Test(base, json_is_valid_for_any_name) {
    cJSON *json = cJSON_CreateObject();
    json_add_numbers(json, "\"\n\xff\xc3\xa9\xc0\x80", (double[]){0.1, NAN}, 2);
    char *text = json_finish(json);
    cr_assert_str_eq(text, "{\n\t\"\\\"\\n?\xc3\xa9??\": [0.1, null]\n}");
    free(text);
}

Test(base, failed_writes_keep_the_earlier_file_and_leave_nothing) {
    cr_assert(output_check("new", &NO_ERROR) && !output_check("lost/new", &NO_ERROR) &&
              !output_check(".", &NO_ERROR));
    put_text("a", "earlier");
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){20, limit.rlim_max});
    const float pixel = 1;
    const exr_channel channel = {"Y", RS_FORMAT_FLOAT, &pixel, 4, 4};
    const bool png = write_png("a", &(png_request){1, 1, RS_FORMAT_U8, false, &pixel, 4, NULL}, 1, &NO_ERROR);
    const bool exr = write_exr("a", &(exr_request){1, 1, &channel, .channel_count = 1}, 1, &NO_ERROR);
    setrlimit(RLIMIT_FSIZE, &limit);
    cr_assert(!png && !exr);
    input_file file;
    cr_assert(file_open("a", &file, &NO_ERROR) && file_starts_with(&file, "earlier"));
    file_close(&file);
    glob_t names;
    cr_assert(glob("*", GLOB_PERIOD, NULL, &names) == 0 && names.gl_pathc == 3); /* With . and .. */
    globfree(&names);
}
