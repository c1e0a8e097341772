/* Names each image's files, and sees to it that none replaces an input, another of them, or under a name that
 * the user did not give, a file that raysplit did not write. */
#include "host/base/output.h"
#include "host/base/path.h"
#include "host/film/outputs.h"
#include "host/film/stamp.h"
#include "host/session/run.h"

#include <string.h>
#include <sys/stat.h>

#define MOST_CHOICES 1000

static file_use output_use(const name_fields *fields) {
    return (file_use){"an output", fields->subject, fields->frame, fields->variant_number};
}

static bool share_folder(const char *first_path, const char *second_path) {
    char *first = path_beside(first_path, "."), *second = path_beside(second_path, ".");
    struct stat a, b;
    const bool shared = first && second && stat(first, &a) == 0 && stat(second, &b) == 0 &&
                        a.st_dev == b.st_dev && a.st_ino == b.st_ino;
    free(first);
    free(second);
    return shared;
}

/* Whether the name is not the user's own choice: it gets a frame's number or a variant's name, or it follows
 * the model's name into a folder where the user's files are, as the default does. A folder such as thumbs/
 * was chosen for the outputs. */
static bool is_made_up(const char *pattern, const name_fields *fields) {
    arena memory = {0};
    const char *name;
    const bool made_up = name_gains_field(pattern, fields) ||
                         (strcasestr(path_name(pattern), "{name}") &&
                          name_expand(pattern, fields, &memory, &name, &NO_ERROR) &&
                          (share_folder(name, "") || share_folder(name, fields->subject)));
    arena_free(&memory);
    return made_up;
}

static bool name_file(const char *pattern, name_fields fields, bool takes_choice, arena *memory,
                      const char **name, rs_error *error) {
    fields.choice = takes_choice ? fields.choice : 0;
    *name = NULL;
    return !pattern || name_expand(pattern, &fields, memory, name, error);
}

bool files_name(const render_run *run, const name_fields *fields, image_files *files, rs_error *error) {
    *files = (image_files){.outputs.count = run->patterns.count};
    const char **names = (const char **)arena_allocate(&files->memory, run->patterns.count, sizeof *names);
    files->outputs.items = names;
    if (!names)
        return FAIL_MEMORY(error, "a file's name");
    for (size_t i = 0; i < run->patterns.count; i++) {
        const char *pattern = run->patterns.items[i];
        if (!name_file(pattern, *fields, is_made_up(pattern, fields), &files->memory, &names[i], error))
            return false;
    }
    return name_file(run->request.checkpoint, *fields, false, &files->memory, &files->checkpoint, error);
}

bool files_name_cameras(const render_run *run, name_fields fields, arena *memory, const char **path,
                        rs_error *error) {
    fields.numbered = false;
    fields.frame = 1;
    return name_file(run->request.cameras, fields, false, memory, path, error);
}

/* An image may be the texture of any model of a batch, also a later one or another shard's. Searching them
 * all takes a while, so it waits until something depends on it. */
static bool note_batch(render_run *run, rs_error *error) {
    for (; run->subjects_noted < run->subjects.count; run->subjects_noted++)
        if (!claims_note_named(&run->claims, run->subjects.items[run->subjects_noted], error))
            return false;
    return true;
}

static bool check_free(render_run *run, const name_fields *fields, bool *are_free, rs_error *error) {
    image_files files;
    bool sound = files_name(run, fields, &files, error);
    for (size_t i = 0; sound && *are_free && i < files.outputs.count; i++)
        if (is_made_up(run->patterns.items[i], fields)) {
            sound = note_batch(run, error);
            *are_free = claims_name_is_free(&run->claims, files.outputs.items[i], output_use(fields));
        }
    arena_free(&files.memory);
    return sound;
}

/* All frames take one choice, so that they stay a sequence however they are shared out. */
bool files_choose_names(render_run *run, name_fields *fields, uint32_t frame_count, rs_error *error) {
    bool any_is_made_up = false;
    for (size_t i = 0; i < run->patterns.count; i++)
        any_is_made_up = any_is_made_up || is_made_up(run->patterns.items[i], fields);
    for (fields->choice = 0; fields->choice < MOST_CHOICES; fields->choice++) {
        name_fields each = *fields;
        bool are_free = true;
        for (each.frame = 1; any_is_made_up && are_free && each.frame <= frame_count; each.frame++)
            if (!check_free(run, &each, &are_free, error))
                return false;
        if (are_free)
            return true;
    }
    return FAIL_INPUT(error, "%s: every name for its image is taken; give one with -o", fields->subject);
}

static bool claim_frame(render_run *run, const name_fields *fields, rs_error *error) {
    image_files files;
    bool sound = files_name(run, fields, &files, error);
    for (size_t i = 0; sound && i < files.outputs.count; i++)
        sound = claims_add(&run->claims, files.outputs.items[i], output_use(fields), error);
    sound = sound && (!files.checkpoint || claims_add(&run->claims, files.checkpoint,
                                                      (file_use){"the checkpoint", fields->subject,
                                                                 fields->frame, fields->variant_number},
                                                      error));
    arena_free(&files.memory);
    return sound;
}

bool files_claim(render_run *run, name_fields fields, uint32_t first_frame, uint32_t last_frame,
                 rs_error *error) {
    const char *scene_path = run->request.written_scene, *cameras_path;
    arena memory = {0};
    bool sound = true;
    for (fields.frame = first_frame; sound && fields.frame <= last_frame; fields.frame++)
        sound = claim_frame(run, &fields, error);
    sound = sound && files_name_cameras(run, fields, &memory, &cameras_path, error) &&
            (!cameras_path ||
             claims_add(&run->claims, cameras_path,
                        (file_use){"the cameras", fields.subject, 0, fields.variant_number}, error)) &&
            (!scene_path ||
             claims_add(&run->claims, scene_path, (file_use){"the written scene", "", 0, 0}, error)) &&
            (!run->statistics_path || output_spares_inputs(run->statistics_path, error));
    arena_free(&memory);
    return sound;
}

/* Where a name is typed in full, a folder that is not there is more likely a slip. */
static void make_folders(const char *pattern, const char *name) {
    if (strcmp(pattern, name) != 0 && strchr(pattern, '{'))
        path_make_folders(name);
}

bool files_check(render_run *run, const image_files *files, rs_rect crop, rs_error *error) {
    for (size_t i = 0; i < files->outputs.count; i++) {
        const char *path = files->outputs.items[i];
        make_folders(run->patterns.items[i], path);
        if ((path_is_file(path) && !note_batch(run, error)) || !film_output_check(path, crop, error))
            return false;
    }
    if (files->checkpoint)
        make_folders(run->request.checkpoint, files->checkpoint);
    return !files->checkpoint || output_check(files->checkpoint, error);
}

/* Another program may have been over a finished image, so one that is not ours counts too, unless it is a
 * texture. */
bool files_are_finished(render_run *run, const image_files *files) {
    for (size_t i = 0; i < files->outputs.count; i++) {
        const char *path = files->outputs.items[i];
        if (!stamp_is_finished(path) || (!stamp_is_ours(path) && !note_batch(run, &NO_ERROR)) ||
            file_is_an_input(path))
            return false;
    }
    return true;
}

/* A part's stand-in has another extension, so that `render merge *.part` does not take both. */
static const char *name_stand_in(const char *path, uint32_t choice, arena *memory) {
    const char *extension = path_extension(path);
    char word[32] = "partial";
    if (choice > 1)
        snprintf(word, sizeof word, "partial%u", choice);
    return film_output_kind(path) == OUTPUT_PART
               ? arena_format(memory, "%s.%s", path, word)
               : arena_format(memory, "%.*s%s.%s", (int)(extension - path), path, word, extension);
}

const char *files_stand_in(const render_run *run, const char *path, arena *memory) {
    for (uint32_t choice = 1; choice < MOST_CHOICES; choice++) {
        const char *name = name_stand_in(path, choice, memory);
        if (!name || ((!path_exists(name) || stamp_is_unfinished(name)) &&
                      claims_name_is_free(&run->claims, name, (file_use){"an unfinished image", "", 0, 0})))
            return name;
    }
    return NULL;
}
