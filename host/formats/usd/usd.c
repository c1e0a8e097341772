/* Reads USD and USDZ files through their reader, and takes the steps of answer.h in turn. */
#include "host/base/named_files.h"
#include "host/base/readers.h"
#include "host/formats/usd/answer.h"

double usd_number(const cJSON *record, const char *key) {
    return cJSON_IsNumber(usd_get(record, key)) ? usd_get(record, key)->valuedouble : 0;
}

const char *usd_text(const cJSON *record, const char *key) {
    return cJSON_IsString(usd_get(record, key)) ? usd_get(record, key)->valuestring : "";
}

void usd_numbers(const cJSON *list, double *numbers, size_t count) {
    const cJSON *item = list ? list->child : NULL;
    for (size_t i = 0; i < count; i++, item = item ? item->next : NULL)
        numbers[i] = item ? item->valuedouble : 0;
}

rs_array usd_array(const usd_answer *answer, const cJSON *record, const char *key, size_t stride) {
    double place[2];
    usd_numbers(usd_get(record, key), place, 2);
    if (place[0] < 0 || place[1] <= 0 || place[0] + place[1] > (double)answer->file.size)
        return (rs_array){0};
    return (rs_array){answer->file.data + (size_t)place[0], (size_t)place[1] / stride, stride};
}

bool usd_put(usd_answer *answer, node_kind kind, const cJSON *member) {
    const scene_key *key = member->string ? schema_find_key(kind, member->string) : NULL;
    if (!key)
        return usd_fits(answer, false);
    double value[3];
    usd_numbers(member, value, 3);
    return key->type == VALUE_TRIPLE ? import_vector(answer->job, kind, key->name, value)
                                     : import_number(answer->job, kind, key->name, value[0]);
}

static bool parse(usd_answer *answer) {
    const size_t size = answer->file.size;
    if (size < sizeof(uint64_t))
        return usd_fits(answer, false);
    byte_cursor end = cursor_over(answer->file.data + size - sizeof(uint64_t), sizeof(uint64_t));
    const uint64_t length = cursor_u64(&end);
    if (length <= size - sizeof(uint64_t))
        answer->root = cJSON_ParseWithLength((const char *)end.end - sizeof(uint64_t) - length, length);
    return usd_fits(answer, answer->root);
}

/* OpenUSD opens whatever a stage names, so its files are judged afterwards, before anything of them is shown.
 */
static bool check_files(const usd_answer *answer) {
    importer *job = answer->job;
    USD_EACH(file, answer->root, "files") {
        if (!usd_fits(answer, cJSON_IsString(file)))
            return false;
        if (!named_file_check(job->file->path, file->valuestring, job->error))
            return error_locate(job->error, job->file->path, 0);
        file_count_as_input(file->valuestring);
    }
    USD_EACH(warning, answer->root, "warnings")
    import_warn_once(job, job->file->path, 0, "%s", cJSON_IsString(warning) ? warning->valuestring : "");
    return true;
}

/* Only the materials of the variant that was read are known. */
static bool list_variants(const usd_answer *answer) {
    model *out = answer->job->model;
    bool ok = true;
    USD_EACH(variant, answer->root, "variants") {
        const char *name =
            blocks_keep(&out->blocks, strdup(cJSON_IsString(variant) ? variant->valuestring : ""));
        ok = ok && name && ARRAY_PUSH(&out->variants, name);
    }
    for (size_t i = 0; ok && out->variants.count && i < model_count(out, NODE_MATERIAL); i++)
        ok = ARRAY_PUSH(&out->variant_materials, model_node(out, NODE_MATERIAL, i)->name);
    return import_allocated(answer->job, ok);
}

format_reader import_usd;
bool import_usd(importer *job) {
    usd_answer answer = {job, {.path = job->file->path}, NULL};
    const bool ok = reader_run(&(reader_request){.kind = READER_USD, .argument = job->variant}, &answer.file,
                               job->error) &&
                    parse(&answer) && check_files(&answer) && usd_read_looks(&answer) &&
                    usd_read_meshes(&answer) && usd_read_places(&answer) && list_variants(&answer);
    const double unit = usd_number(answer.root, "metres_per_unit");
    job->model->up = usd_number(answer.root, "z_up") ? MODEL_UP_Z : MODEL_UP_Y;
    job->model->stands_up = true;
    job->model->metres_per_unit = unit >= 1e-12 && unit <= 1e12 ? unit : 0;
    cJSON_Delete(answer.root);
    file_close(&answer.file);
    return ok;
}
