/* KHR_materials_variants: a model is read with the materials of one variant, so the others cost nothing. */
#include "host/base/number.h"
#include "host/base/suggest.h"
#include "host/formats/gltf/reader.h"

#include <stdio.h>

static bool list_variants(gltf_document *document, model *out) {
    GLTF_EACH(variant, gltf_get(gltf_extension(gltf_root(document), GLTF_VARIANTS), "variants")) {
        char numbered[32];
        snprintf(numbered, sizeof numbered, "variant%zu", out->variants.count);
        const span given = span_trim(span_of(gltf_text(gltf_get(variant, "name"), "")));
        const char *name =
            blocks_keep(&out->blocks, span_copy(span_is_empty(given) ? span_of(numbered) : given));
        gltf_allocated(document, name && ARRAY_PUSH(&out->variants, name));
    }
    for (uint32_t i = 0; out->variants.count && i < document->lists[GLTF_MATERIALS].count; i++) {
        const char *name = gltf_name(gltf_item(document, GLTF_MATERIALS, i), "material");
        gltf_allocated(document, ARRAY_PUSH(&out->variant_materials, name));
    }
    return !document->failed;
}

/* By its exact name, or else by its name in any letter case, or else by its number from 1. */
static uint32_t find_variant(const model *source, const char *wanted) {
    for (uint32_t pass = 0; pass < 2; pass++)
        for (uint32_t i = 0; i < source->variants.count; i++)
            if ((pass ? strcasecmp : strcmp)(source->variants.data[i], wanted) == 0)
                return i;
    int64_t number;
    return parse_integer(span_of(wanted), &number) && number >= 1 &&
                   (uint64_t)number <= source->variants.count
               ? (uint32_t)number - 1
               : RS_NONE;
}

bool gltf_read_variants(gltf_reader *reader) {
    const importer *job = reader->document->job;
    const model *source = reader->model;
    if (!list_variants(reader->document, reader->model))
        return false;
    reader->variant = job->variant ? find_variant(source, job->variant) : RS_NONE;
    if (!job->variant || reader->variant != RS_NONE || !source->variants.count)
        return true;
    suggestion guess = {.typed = job->variant};
    for (size_t i = 0; i < source->variants.count; i++)
        suggestion_offer(&guess, source->variants.data[i]);
    return FAIL_INPUT(job->error, "%s: has no variant '%.80s'%s", job->file->path, job->variant,
                      suggestion_hint(&guess));
}

uint32_t gltf_material_of(const gltf_reader *reader, gltf_value primitive) {
    if (reader->variant != RS_NONE)
        GLTF_EACH(mapping, gltf_get(gltf_extension(primitive, GLTF_VARIANTS), "mappings")) {
            GLTF_EACH(variant, gltf_need(mapping, "variants")) {
                if (gltf_size(variant, 0) == reader->variant)
                    return gltf_index(gltf_need(mapping, "material"), GLTF_MATERIALS);
            }
        }
    return gltf_index(gltf_get(primitive, "material"), GLTF_MATERIALS);
}

format_reader import_gltf_variants;
bool import_gltf_variants(importer *job) {
    gltf_data data;
    const bool listed = gltf_open(job, job->file, &data) && list_variants(&data.document, job->model);
    gltf_close(&data);
    return listed;
}
