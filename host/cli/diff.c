/* `render diff`: error figures for two images, and a heat map of where they differ. */
#include "host/base/array.h"
#include "host/base/output.h"
#include "host/base/path.h"
#include "host/cli/commands.h"
#include "host/cli/console.h"
#include "host/film/compare.h"
#include "host/image/write.h"

static bool load(const options *given, size_t index, image *picture, rs_error *error) {
    const char *path = given->files.items[index], *channel = option_text(given, "--channel");
    return (channel ? image_load_exr_channel(path, channel, picture, error)
                    : image_load_raw(path, option_threads(given), picture, error)) &&
           image_to_linear_float(picture, path, error);
}

static bool print_errors(const image_errors *found, const image *picture, bool as_json, rs_error *error) {
    const struct {
        const char *name;
        double value;
    } figures[] = {{"pixels", (double)picture->width * picture->height},
                   {"differing_pixels", (double)found->differing_pixels},
                   {"non_finite_pixels", (double)found->non_finite_pixels},
                   {"max_error", found->max_error},
                   {"mean_error", found->mean_error},
                   {"rmse", found->rmse},
                   {"relative_mse", found->relative_mse},
                   {"psnr", found->psnr},
                   {"mean_ratio", found->mean_ratio}};
    cJSON *json = as_json ? cJSON_CreateObject() : NULL;
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        if (as_json)
            cJSON_AddNumberToObject(json, figures[i].name, figures[i].value);
        else
            printf("%-18s %.*g\n", figures[i].name, i < 3 ? 10 : 6, figures[i].value);
    return !as_json || console_json(json, error);
}

static bool write_map(const options *given, const image *picture, const image *reference, rs_error *error) {
    uint8_t *pixels = allocate_array((size_t)picture->width * picture->height, 4);
    if (!pixels)
        return FAIL_MEMORY(error, "the heat map");
    draw_error_map(picture, reference, pixels);
    const png_request request = {
        picture->width, picture->height, RS_FORMAT_U8, false, pixels, (size_t)4 * picture->width, NULL};
    const bool written = write_png(option_text(given, "--output"), &request, option_threads(given), error);
    free(pixels);
    return written;
}

static bool compare(const options *given, const image *picture, const image *reference, rs_error *error) {
    const char *const *paths = given->files.items;
    if (picture->width != reference->width || picture->height != reference->height)
        return FAIL_INPUT(error, "%s is %ux%u, but %s is %ux%u", paths[0], picture->width, picture->height,
                          paths[1], reference->width, reference->height);
    const image_errors found = compare_images(picture, reference);
    if (!print_errors(&found, picture, option_given(given, "--json"), error) ||
        (option_given(given, "--output") && !write_map(given, picture, reference, error)))
        return false;
    const double tolerance = option_number(given, "--tolerance");
    const bool is_within =
        !found.differing_pixels || (tolerance > 0 && found.rmse <= tolerance && !found.non_finite_pixels);
    return !option_given(given, "--tolerance") || is_within ||
           FAIL_RUNTIME(error, "%s differs from %s by more than %g", paths[0], paths[1], tolerance);
}

static bool run_diff(const options *given, rs_error *error) {
    const char *map = option_text(given, "--output");
    if (given->files.count != 2)
        return FAIL_INPUT(error, "give two images: render diff IMAGE REFERENCE");
    if (map && !path_has_extension(map, "png"))
        return FAIL_INPUT(error, "%s: the heat map is a PNG; end the name with .png", map);
    image picture = {0}, reference = {0};
    const bool compared = load(given, 0, &picture, error) && load(given, 1, &reference, error) &&
                          (!map || output_check_spares_inputs(map, error)) &&
                          compare(given, &picture, &reference, error);
    image_free(&picture);
    image_free(&reference);
    return compared;
}

static const option_schema diff_options[] = {
    OUTPUT_OPTION("FILE.png", "Write a heat map of the relative error"),
    {"--channel", "NAME", OPTION_TEXT, .help = "Compare this channel of two EXRs, such as depth.Z"},
    {"--tolerance", "RMSE", OPTION_NUMBER, .help = "Fail if the error is larger; 0 asks for equal pixels",
     .range = {0, 1e30}},
    JSON_OPTION,
    THREADS_OPTION,
    {0},
};

const command diff_command = {"diff",
                              "IMAGE REFERENCE [-o MAP.png] [options]",
                              "Gives error figures for two images, and a heat map.",
                              {{diff_options}},
                              run_diff};
