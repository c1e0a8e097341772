/* `render voxelize`: turns the options into a request, and reports on the file that it makes. */
#include "host/voxelize/voxelize.h"

#include "common/threads.h"
#include "host/base/name_list.h"
#include "host/base/number.h"
#include "host/base/output.h"
#include "host/base/path.h"
#include "host/base/scope.h"
#include "host/cli/commands.h"
#include "host/cli/console.h"
#include "host/cli/interrupt.h"
#include "host/cli/progress.h"
#include "host/import/import.h"
#include "host/octree/descriptor.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

static const char *const color_words[] = {
    [COLOR_AUTO] = "auto",     [COLOR_INTENSITY] = "intensity", [COLOR_CLASS] = "class",
    [COLOR_HEIGHT] = "height", [COLOR_NONE] = "none",           NULL};
static const char *const up_words[] = {[UP_AS_INPUTS] = "auto", [UP_AS_Y] = "y", [UP_AS_Z] = "z", NULL};

typedef struct voxelize_run {
    const options *given;
    voxelize_request request;
    const char *output;
    text_array names;
    arena memory;
    char *output_folder;
    double start_seconds;
} voxelize_run;

static unsigned word_index(const char *const *words, const char *word) {
    unsigned index = 0;
    while (words[index] && strcmp(words[index], word) != 0)
        index++;
    return index;
}

/* Takes the next number of a list whose separators are commas or spaces. */
static bool next_listed(span *text, double *number) {
    while (!span_is_empty(*text) && (*text->at == ',' || is_space(*text->at)))
        text->at++;
    return take_double(text, number) && isfinite(*number);
}

static bool read_box(const char *text, voxelize_request *request, rs_error *error) {
    double numbers[6];
    span rest = span_of(text);
    bool ok = true;
    for (size_t i = 0; ok && i < 6; i++)
        ok = next_listed(&rest, &numbers[i]) && (i < 3 || numbers[i] > numbers[i - 3]);
    if (!ok || !span_is_empty(span_trim(rest)))
        return FAIL_INPUT(
            error, "--box: '%s' is not six numbers: the lowest x, y and z, and then higher ones", text);
    request->has_box = true;
    request->keep = (box){vector_of(numbers), vector_of(numbers + 3)};
    return true;
}

static bool read_classes(const char *text, uint64_t classes[4], rs_error *error) {
    memset(classes, 0, sizeof(uint64_t[4]));
    for (span rest = span_of(strcmp(text, "none") ? text : ""); !span_is_empty(rest);) {
        double number;
        if (!next_listed(&rest, &number) || number < 0 || number > UINT8_MAX || number != floor(number))
            return FAIL_INPUT(
                error, "--drop-classes: '%s' is not 'none' or a list of numbers from 0 to 255, such as 7,18",
                text);
        classes[(size_t)number / 64] |= (uint64_t)1 << ((size_t)number % 64);
    }
    return true;
}

static bool read_paths(voxelize_run *run, rs_error *error) {
    const options *given = run->given;
    const rs_text_list lists = option_list(given, "--list");
    for (size_t i = 0; i < given->files.count; i++)
        if (!ARRAY_PUSH(&run->names, given->files.items[i]))
            return FAIL_MEMORY(error, "the list of inputs");
    for (size_t i = 0; i < lists.count; i++)
        if (!name_list_read(lists.items[i], lists.items[i], &run->memory, &run->names, error))
            return false;
    run->request.inputs = run->names.data;
    run->request.input_count = run->names.count;
    run->output = option_text(given, "--output");
    if (!run->names.count || option_list(given, "--output").count != 1)
        return FAIL_INPUT(
            error, "name the inputs and one output: render voxelize INPUT... -o OUT.svo --resolution N");
    if (!path_has_extension(run->output, "svo"))
        return FAIL_INPUT(error, "%s: an octree's name must end in .svo", run->output);
    run->output_folder = path_beside(run->output, ".");
    run->request.spill_folder =
        option_given(given, "--temp") ? option_text(given, "--temp") : run->output_folder;
    if (!run->output_folder)
        return FAIL_MEMORY(error, "a file's name");
    /* Better to learn now than after an hour. */
    const int probe = output_check(run->output, error) ? open_nameless(run->request.spill_folder, error) : -1;
    return probe >= 0 && close(probe) == 0;
}

static bool follow_progress(void *context, double share) {
    voxelize_run *run = context;
    if (!option_given(run->given, "--quiet"))
        progress_show(share, rs_seconds() - run->start_seconds);
    return !interrupt_signal();
}

static bool read_request(voxelize_run *run, rs_error *error) {
    const options *given = run->given;
    voxelize_request *request = &run->request;
    request->resolution = (uint32_t)option_number(given, "--resolution");
    request->voxel_size = option_number(given, "--voxel-size");
    request->memory_bytes = (uint64_t)option_number(given, "--memory");
    request->threads = option_threads(given);
    request->color = (color_source)word_index(color_words, option_text(given, "--color"));
    request->color_full = (float)option_number(given, "--color-scale");
    request->color_tolerance = (uint32_t)option_number(given, "--color-tolerance");
    request->normal_bits = (uint32_t)option_number(given, "--normal-bits");
    request->smooth = option_given(given, "--smooth");
    request->up = (up_choice)word_index(up_words, option_text(given, "--up"));
    request->threshold = option_given(given, "--threshold") ? option_number(given, "--threshold") : NAN;
    request->thicken = option_given(given, "--thicken") ? (int32_t)option_number(given, "--thicken") : -1;
    request->has_dropped_classes = option_given(given, "--drop-classes");
    request->columns = option_text(given, "--columns");
    request->grid_name = option_text(given, "--grid");
    request->z_scale = option_number(given, "--z-scale");
    request->sink = &scope_current()->sink;
    request->progress = follow_progress;
    request->progress_context = run;
    if (request->resolution && request->voxel_size > 0)
        return FAIL_INPUT(error, "give --resolution or --voxel-size, not both");
    if (request->normal_bits == 1)
        return FAIL_INPUT(error, "--normal-bits: must be 0, or from 2 to 8");
    return (!option_given(given, "--box") || read_box(option_text(given, "--box"), request, error)) &&
           (!request->has_dropped_classes ||
            read_classes(option_text(given, "--drop-classes"), request->dropped_classes, error)) &&
           read_paths(run, error);
}

/* The root of the mean square, and the worst. */
static void find_errors(const coding_error *sums, double errors[SVO_STREAM_COUNT][2]) {
    errors[SVO_COLOR][0] = sqrt(sums->color_squares / fmax(sums->colors, 1));
    errors[SVO_COLOR][1] = sums->color_worst;
    errors[SVO_NORMAL][0] = sqrt(sums->normal_squares / fmax(sums->normals, 1));
    errors[SVO_NORMAL][1] = sums->normal_worst;
}

static void print_report(const voxelize_run *run, const voxelize_report *report, double seconds) {
    static const char *const units[SVO_STREAM_COUNT] = {[SVO_COLOR] = "of 255", [SVO_NORMAL] = "degrees"};
    const svo_description *about = &report->file.description;
    const double voxels = (double)about->voxels;
    double errors[SVO_STREAM_COUNT][2] = {{0}};
    find_errors(&report->file.error, errors);
    console_line(stderr,
                 "Wrote %s in %.1f s: %" PRIu64 " voxels of %.4g, resolution %u, %.1f MB, %.2f bytes a voxel",
                 run->output, seconds, about->voxels, about->voxel_size, about->resolution,
                 (double)about->file_bytes / 1e6, (double)about->file_bytes / voxels);
    for (size_t s = 0; s < SVO_STREAM_COUNT; s++) {
        char error[80] = "";
        if (units[s])
            snprintf(error, sizeof error, ", error %.2f %s (worst %.2f)", errors[s][0], units[s],
                     errors[s][1]);
        if (about->has[s])
            console_line(stderr, "  %-8s %.3f bytes a voxel%s", svo_streams[s].name,
                         (double)report->file.stream_bytes[s] / voxels, error);
    }
    if (report->points)
        console_line(stderr, "  from %" PRIu64 " points (%" PRIu64 " left out), thickened by %u, colour: %s",
                     report->points, report->dropped_points, report->thicken,
                     report->point_color ? color_words[report->point_color] : "their own");
}

static bool write_report(const voxelize_report *report, double seconds, rs_error *error) {
    const svo_description *about = &report->file.description;
    double errors[SVO_STREAM_COUNT][2] = {{0}};
    find_errors(&report->file.error, errors);
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "voxels", (double)about->voxels);
    cJSON_AddNumberToObject(json, "resolution", about->resolution);
    cJSON_AddNumberToObject(json, "voxel_size", about->voxel_size);
    cJSON_AddNumberToObject(json, "bytes", (double)about->file_bytes);
    cJSON_AddNumberToObject(json, "triangles", (double)report->triangles);
    cJSON_AddNumberToObject(json, "points", (double)report->points);
    cJSON_AddNumberToObject(json, "dropped_points", (double)report->dropped_points);
    cJSON_AddNumberToObject(json, "spilled_bytes", (double)report->spilled_bytes);
    cJSON_AddNumberToObject(json, "seconds", seconds);
    cJSON *channels = cJSON_AddObjectToObject(json, "channels");
    for (size_t s = 0; s < SVO_STREAM_COUNT; s++) {
        if (!about->has[s])
            continue;
        cJSON *channel = cJSON_AddObjectToObject(channels, svo_streams[s].name);
        cJSON_AddNumberToObject(channel, "bytes", (double)report->file.stream_bytes[s]);
        cJSON_AddNumberToObject(channel, "rms_error", errors[s][0]);
        cJSON_AddNumberToObject(channel, "worst_error", errors[s][1]);
    }
    return console_json(json, error);
}

/* Until now a signal could simply end the process, even while it waited for a pipe. */
static bool write_output(voxelize_run *run, voxelizer *job, rs_error *error) {
    output_file output;
    voxelize_report report;
    interrupt_catch();
    if (!output_open(run->output, &output, error))
        return false;
    const bool written = voxelizer_write(job, output.stream, run->output, &report, error);
    progress_erase();
    if (!written) {
        output_abandon(&output);
        if (interrupt_signal())
            console_line(stderr, "Interrupted; %s is not written", run->output);
        return interrupt_signal() != 0;
    }
    if (!output_commit(&output, error))
        return false;
    if (option_given(run->given, "--json"))
        return write_report(&report, rs_seconds() - run->start_seconds, error);
    if (!option_given(run->given, "--quiet"))
        print_report(run, &report, rs_seconds() - run->start_seconds);
    return true;
}

static bool run_voxelize(const options *given, rs_error *error) {
    voxelize_run run = {.given = given, .request = voxelize_defaults(), .start_seconds = rs_seconds()};
    run.request.is_model = model_is_known;
    run.request.decode_model = model_decode;
    voxelizer *job = read_request(&run, error) ? voxelizer_prepare(&run.request, error) : NULL;
    const bool ok = job && scope_check_strict(scope_current(), option_given(given, "--strict"), error) &&
                    write_output(&run, job, error);
    voxelizer_free(job);
    ARRAY_FREE(&run.names);
    arena_free(&run.memory);
    free(run.output_folder);
    return ok;
}

/* clang-format off */
static const option_schema voxelize_options[] = {
    OUTPUT_OPTION("FILE.svo", "The octree to write"),
    {"--resolution", "N", OPTION_INTEGER, .help = "Voxels along the longest side", .range = {1, VOXEL_RANGE}},
    {"--voxel-size", "LENGTH", OPTION_NUMBER, .help = "The edge of a voxel, in place of a resolution",
     .range = {1e-12, 1e12}},
    {"--box", "X,Y,Z,X,Y,Z", OPTION_TEXT, .help = "Keep only what lies between these two corners"},
    {"--list", "FILE", OPTION_TEXT, .help = "Take more inputs from this file, one on each line"},
    {"--memory", "SIZE", OPTION_BYTES, .help = "Spill to disk beyond this", .fallback = "1G",
     .range = {VOXELIZE_LEAST_MEMORY, 1e15}},
    {"--temp", "DIR", OPTION_TEXT, .help = "Where to spill (default: beside the output)"},
    {"--up", "AXIS", OPTION_TEXT, .help = "Note in the file that y or z is up", .fallback = "auto",
     .words = up_words},
    {"--color", "SOURCE", OPTION_TEXT, .help = "Colour points by intensity, class or height; or none",
     .fallback = "auto", .words = color_words},
    {"--color-tolerance", "N", OPTION_INTEGER, .help = "Let colours move by N of 255, for a smaller file",
     .fallback = "0", .range = {0, 32}},
    {"--normal-bits", "N", OPTION_INTEGER, .help = "Bits in each half of a normal; 0 shows plain cubes",
     .fallback = "8", .range = {0, 8}},
    {"--smooth", NULL, OPTION_SWITCH, .help = "Meshes: compute smooth normals"},
    {"--thicken", "N", OPTION_INTEGER, .help = "Points: widen each to a disc with a radius of N voxels",
     .range = {0, VOXELIZE_MOST_THICKENING}},
    {"--drop-classes", "LIST", OPTION_TEXT, .help = "Points: the classes to leave out, or none (default: 7,18 of LAS)"},
    {"--columns", "LIST", OPTION_TEXT, .help = "Points: what the columns of text hold, such as -,y,x,z,i"},
    {"--color-scale", "N", OPTION_NUMBER, .help = "Points: the value of white (default: told from each file)",
     .range = {1, 1e10}},
    {"--z-scale", "FACTOR", OPTION_NUMBER, .help = "Points: multiply z by this", .fallback = "1",
     .range = {1e-12, 1e12}},
    {"--grid", "NAME", OPTION_TEXT, .help = "Grids: which one of an OpenVDB file"},
    {"--threshold", "VALUE", OPTION_NUMBER, .help = "Grids: the least value that is solid (default: halfway)",
     .range = {-1e30, 1e30}},
    ALLOW_PATH_OPTION, THREADS_OPTION, STRICT_OPTION, QUIET_OPTION, JSON_OPTION, {0}};
/* clang-format on */

const command voxelize_command = {"voxelize",
                                  "INPUT... -o OUT.svo [options]",
                                  "Builds an octree from meshes, point clouds, .vox models and grids.",
                                  {{voxelize_options}},
                                  run_voxelize};
