/* Makes a model of an OpenVDB file: the surface of a level set, or a box of smoke and one of fire. */
#include "host/grid/vdb.h"

#include "host/formats/common/importer.h"
#include "host/procedural/shapes.h"
#include "host/scene/mesh.h"

#include <string.h>

static bool add_surface(importer *job, const vdb_content *content) {
    const char *path = job->file->path;
    if (!content->quad_count)
        return FAIL_IN_FILE(job->error, path, 0, "its level set '%s' has no surface",
                            content->grids->about.name);
    if (content->point_count > MODEL_MAX_COUNT || content->quad_count > MODEL_MAX_COUNT / 2)
        return FAIL_IN_FILE(job->error, path, 0, "past the limit of %u triangles or vertices",
                            MODEL_MAX_COUNT);
    for (size_t i = 0; i < 3 * content->point_count; i++)
        if (!is_coordinate(content->points[i]))
            return FAIL_IN_FILE(job->error, path, 0, BAD_POINT_MESSAGE);
    model_mesh mesh = {content->point_count, 2 * content->quad_count,
                       .positions = allocate_array(content->point_count, sizeof(float[3])),
                       .triangles = allocate_array(content->quad_count, sizeof(uint32_t[6]))};
    if (mesh.positions && mesh.triangles) {
        static const size_t corners[] = {0, 2, 1, 0, 3, 2}; /* OpenVDB's quads run clockwise. */
        memcpy(mesh.positions, content->points, content->point_count * sizeof(float[3]));
        for (size_t i = 0; i < 6 * content->quad_count; i++)
            mesh.triangles[i] = content->quads[i / 6 * 4 + corners[i % 6]];
        mesh.normals = mesh_smooth_normals(&mesh);
    }
    return import_allocated(job, model_of_mesh(job->model, mesh) && mesh.normals);
}

/* A density is the coefficient of extinction, of which smoke scatters this share. */
#define SMOKE_ALBEDO 0.8

/* Simulations keep temperatures in any unit, so values are taken for kelvins only if they would glow as such.
 * A cube of the hottest fire that gives as much light as the whole gets the radiance 4. */
static bool describe_fire(importer *job, const vdb_section *about) {
    const affine cell = affine_of(about->to_file);
    const double volume = fabs(affine_determinant(&cell)) * about->sum_of_fourth_powers / pow(about->most, 4);
    const double emission = about->most > 0 ? fmin(4 / cbrt(volume), 1e30) : 0;
    return import_vector(job, NODE_VOLUME, "emission", (double[3]){emission, emission, emission}) &&
           import_number(job, NODE_VOLUME, "temperature",
                         about->most >= 800 ? fmin(about->most, 40000) : 2400);
}

static bool describe_smoke(importer *job) {
    const double scattered = SMOKE_ALBEDO, absorbed = 1 - SMOKE_ALBEDO;
    return import_vector(job, NODE_VOLUME, "scattering", (double[3]){scattered, scattered, scattered}) &&
           import_vector(job, NODE_VOLUME, "absorption", (double[3]){absorbed, absorbed, absorbed});
}

/* Each box reaches half a cell beyond the active ones, to where filtering has faded out. */
static bool add_medium(importer *job, const grid *cells) {
    model *out = job->model;
    const uint32_t *counts = cells->shape.counts;
    const affine to_file = affine_of(cells->shape.to_file);
    const affine to_cube =
        affine_from_parts((double[]){1 + 1.0 / counts[0], 1 + 1.0 / counts[1], 1 + 1.0 / counts[2]},
                          (double[3]){0}, (double[]){0.5, 0.5, 0.5});
    if (out->grids.count > 1 &&
        !import_allocated(job, ARRAY_PUSH(&out->instances, (model_instance){0}) &&
                                   ARRAY_PUSH(&out->instances.data[1].materials, RS_NONE)))
        return false;
    model_instance *part = &out->instances.data[out->grids.count - 1];
    memcpy(part->to_model, affine_compose(&to_file, &to_cube).rows, sizeof part->to_model);
    part->interior = (uint32_t)out->grids.count;
    return import_node(job, NODE_VOLUME, span_of(cells->about.name)) &&
           (cells->is_heat ? describe_fire(job, &cells->about) : describe_smoke(job));
}

format_reader import_vdb;
bool import_vdb(importer *job) {
    model *out = job->model;
    vdb_content content;
    bool ok = vdb_read(job->file, job->sink, &content, job->error);
    if (ok && content.grids->about.is_level_set) {
        ok = add_surface(job, &content);
    } else if (ok) {
        const char *format = out->format;
        ok = shape_make("cube", out, job->error);
        out->format = format;
        out->up = MODEL_UP_UNKNOWN;
        for (size_t i = 0; ok && i < content.count; i++)
            ok = import_allocated(job, ARRAY_PUSH(&out->grids, content.grids[i])) &&
                 add_medium(job, &content.grids[i]);
    }
    if (!out->grids.count)
        grid_free(content.grids);
    return ok;
}
