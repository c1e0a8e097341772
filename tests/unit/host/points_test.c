/* The readers of point clouds. */
#include "host/formats/points/survey.h"
#include "tests/support/las_file.h"

#include <criterion/criterion.h>
#include <stdio.h>

static rs_error error;
static scan_point points[8];
static size_t count, warning_count;
static point_format format;

static void count_warning(void *context, const char *message) {
    (void)context, (void)message;
    warning_count++;
}

static bool read_bytes(const char *path, const void *bytes, size_t size, const char *columns) {
    input_file file = {.path = path, .data = bytes, .size = size};
    const warnings sink = {count_warning, NULL};
    error = NO_ERROR;
    point_reader *reader = points_open(&file, columns, &sink, &error);
    const bool ok = reader && points_read(reader, points, COUNT_OF(points), &count, &error);
    if (ok)
        format = *points_format(reader);
    points_close(reader);
    file_close(&file);
    return ok;
}

/* The count of points and the last one's numbers, or the error. */
static const char *last_point(const char *path, const char *text, const char *columns) {
    static char said[200];
    if (!read_bytes(path, text, strlen(text), columns))
        return error.message;
    const scan_point *p = &points[count - 1];
    snprintf(said, sizeof said, "%zu: %.10g %g %g c %g %g %g n %g i %g", count, p->position[0],
             p->position[1], p->position[2], p->color[0], p->color[1], p->color[2], p->normal[2],
             p->intensity);
    return said;
}

Test(points, every_las_version_and_format_reads) {
    const las_point stored[] = {{{1, 2, 3}, 4, {5, 6, 7}, 8}, {{-100, 250, 12345}, 900, {65535, 256, 1}, 18}};
    for (uint8_t kind = 0; kind <= 10; kind++) {
        const las_file file = make_las((uint8_t[]){0, 1, 2, 2, 3, 3, 4, 4, 4, 5, 5}[kind], kind, stored, 2);
        cr_assert(read_bytes("a.las", file.bytes, file.size, NULL), "%s", error.message);
        const scan_point *last = &points[1];
        cr_assert(count == 2 && last->position[0] == 499999 && last->position[1] == 4000002.5);
        cr_assert(last->intensity == 900 && last->classification == 18 && !last->withheld);
        cr_assert_eq(format.has_color, strchr("\2\3\5\7\10\12", kind ? kind : 1) != NULL);
        cr_assert_eq(last->color[1], format.has_color ? 256 : 0);
        cr_assert(!read_bytes("a.las", file.bytes, file.size - 1, NULL) &&
                  strstr(error.message, "cut off at point 2"));
        free(file.bytes);
    }
}

Test(points, a_las_stream_may_lack_its_count_and_hold_several_files) {
    const las_file file = make_las(2, 1, (las_point[3]){{.intensity = 1}}, 3);
    uint8_t twice[1024];
    memcpy(twice + file.size, file.bytes, file.size);
    memset(file.bytes + 107, 0, 4);
    memcpy(twice, file.bytes, file.size);
    cr_assert(read_bytes("a.las", twice, 2 * file.size, NULL) && count == 6 && points[3].intensity == 1);
    free(file.bytes);
}

Test(points, the_scale_of_colours_follows_the_brightest) {
    const point_format whole = {.has_color = true}, any = {.has_color = true, .color_may_be_fraction = true};
    cr_assert(points_color_full(&whole, 0) == 0 && points_color_full(&whole, 1) == 255);
    cr_assert(points_color_full(&any, 1) == 1 && points_color_full(&any, 256) == 65535);
}

Test(points, text_is_read_as_people_write_it) {
    const char *const cases[][3] = {
        {"a.xyz", "1 2 3\n\n# note\n665187.522 5 6", "2: 665187.522 5 6 c 0 0 0 n 0 i 0"},
        {"a.xyz", "nan 2 3\r4 5 6 \r", "1: 4 5 6 c 0 0 0 n 0 i 0"},
        {"a.xyz", "1, 2, 3, 40\n", "1: 1 2 3 c 0 0 0 n 0 i 40"},
        {"a.xyz", "1,5 2,5 3,5\n", "1: 1.5 2.5 3.5 c 0 0 0 n 0 i 0"},
        {"a.xyz", "1 2 3 0.6 0 0.8 9 8 7\n", "1: 1 2 3 c 9 8 7 n 0.8 i 0"},
        {"a.xyz", "1 2 3 9 8 7 255\n1 2 3 6 5 4 255\n", "2: 1 2 3 c 6 5 4 n 0 i 255"},
        {"a.pts", "1\n0 0 0 1 1 1 1\n1\n1 2 3 40 9 8 7\n", "2: 1 2 3 c 9 8 7 n 0 i 40"},
        {"a.txt", "//X;Y;Z;R;G;B\r\n1,5;2;3;9;8;7\r\n;;;;;\r\n", "1: 1.5 2 3 c 9 8 7 n 0 i 0"},
        {"a.csv",
         "\xef\xbb\xbfSite 7\nid,\"Northing (m)\",Easting,Elevation,note\np1,2,1,\"3\",\"oak, old\"\n",
         "1: 1 2 3 c 0 0 0 n 0 i 0"},
        {"a.xyz", "1 2 3\n1 2\n", "a.xyz:2: the line has 2 columns, where the first point has 3"},
        {"a.csv", "x,y,z\n1,2,3\n1,two,3\n", "a.csv:3: column 2 is not a number: 'two'"},
        {"a.csv", "x,y,z\n#N/A,2,3\n1,2,3\n", "a.csv:2: column 1 is not a number: '#N/A'"},
        {"a.csv", "x,y,z,intensity\n1,2,3,\n", "1: 1 2 3 c 0 0 0 n 0 i 0"},
        {"a.xyz", "hello\n", "a.xyz: has no points: no line near its start holds three numbers"},
        {"a.ply",
         "ply\nformat ascii 1.0\nelement vertex 1\nproperty uchar red\nproperty uchar green\nproperty uchar "
         "blue\n"
         "property double x\nproperty double y\nproperty double z\nproperty float "
         "scalar_Intensity\nend_header\n9 8 7 1 2 3 40\n",
         "1: 1 2 3 c 9 8 7 n 0 i 40"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect_str_eq(last_point(cases[i][0], cases[i][1], NULL), cases[i][2]);
    cr_assert_eq(warning_count, 0);
    cr_assert(strstr(last_point("a.pts", "3\n1 2 3\n", NULL), "2 of the points"));
    cr_assert_str_eq(last_point("a.txt", "17 2 1 3\n", "-,y,x,z"), "1: 1 2 3 c 0 0 0 n 0 i 0");
    cr_assert(strstr(last_point("a.txt", "1 2 3\n", "x,y,zed"), "'zed' is not one of"));
}

Test(points, a_guess_between_two_orders_of_columns_is_told) {
    cr_assert_str_eq(last_point("a.xyz", "0 0 0 200 50 51 52\n1 2 3 10 90 91 92\n", NULL),
                     "2: 1 2 3 c 90 91 92 n 0 i 10");
    cr_assert_eq(warning_count, 1);
}

Test(points, a_sample_tells_the_spacing_and_the_range_of_many_points) {
    point_survey part = survey_start(4096), all = survey_start(0);
    for (int i = 0; i < 400 * 400; i++)
        cr_assert(
            survey_add(&part, &(scan_point){.position = {i % 400 * 0.25, (i - i % 400) / 1600.0, 1}}, 1));
    cr_assert(survey_join(&all, &part) && survey_discount_copies(&all) && all.points.samples.count <= 4096);
    double range[2];
    survey_range(&all, 0, 0.1, range);
    cr_assert(fabs(range[0] - 10) < 2 && fabs(range[1] - 90) < 2);
    const double spacing = survey_spacing(&all);
    cr_assert(spacing > 0.24 && spacing < 0.32, "%g", spacing);
    survey_free(&part);
    survey_free(&all);
}

Test(points, copies_of_a_point_count_once_within_a_file_and_across_files) {
    point_survey parts[2] = {survey_start(4096), survey_start(1024)}, all = survey_start(0);
    for (int i = 0; i < 3 * 100 * 100; i++) {
        const scan_point pair[] = {{.position = {i % 100, (i - i % 100) % 10000 / 100.0}},
                                   {.position = {5, 5}}};
        cr_assert(survey_add(&parts[0], pair, 2) && survey_add(&parts[1], pair, 1));
    }
    cr_assert(survey_join(&all, &parts[1]) && survey_join(&all, &parts[0]) && survey_discount_copies(&all));
    cr_assert(all.count == 90000 && fabs(all.points.total - 10000) < 600, "%g", all.points.total);
    double range[2];
    survey_range(&all, 1, 0.25, range);
    cr_assert(fabs(range[0] - 25) < 4 && fabs(range[1] - 75) < 4);
    const double spacing = survey_spacing(&all);
    cr_assert(spacing > 0.95 && spacing < 1.3, "%g", spacing);
    survey_free(&parts[0]);
    survey_free(&parts[1]);
    survey_free(&all);
}
