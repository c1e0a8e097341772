#include "host/conformance/recipe.h"

#include "common/channels.h"
#include "host/base/abi_array.h"
#include "host/base/number.h"
#include "host/conformance/props.h"
#include "host/octree/svo.h"

#include <assert.h>
#include <math.h>
#include <string.h>

/* Partial tiles in both directions. */
#define FILM_WIDTH 56
#define FILM_HEIGHT 40

/* A few samples carry into a sum's high word. */
#define FILM_EXPONENT 30

static rs_parameter *add_parameter(rs_node *node, const char *name) {
    assert(node->parameters.count < RECIPE_LIST_LENGTH);
    rs_parameter *added = (rs_parameter *)node->parameters.data + node->parameters.count++;
    *added = (rs_parameter){.size = sizeof *added, .texture = RS_NONE, .name = name};
    return added;
}

void recipe_set(rs_node *node, const char *name, double value) {
    rs_parameter *parameter = (rs_parameter *)find_parameter(node, name);
    (parameter ? parameter : add_parameter(node, name))->value[0] = value;
}

static void read_value(const char *text, rs_parameter *parameter) {
    span rest = span_of(text);
    size_t count = 0;
    while (count < COUNT_OF(parameter->value) && take_double(&rest, &parameter->value[count])) {
        count++;
        rest.at += *rest.at == ',';
    }
    int64_t texture;
    if (count == 0)
        parameter->text = text;
    else if (*rest.at == '@' && parse_integer(span_of(rest.at + 1), &texture))
        parameter->texture = (uint32_t)texture;
}

/* `words` is what follows the kind, and becomes the node's names. */
static bool read_node(recipe *made, char *words, rs_node *node) {
    const rs_parameter *room = arena_allocate(&made->memory, RECIPE_LIST_LENGTH, sizeof *room);
    *node = (rs_node){sizeof *node, strtok_r(words, " ", &words), NULL, ABI_ARRAY(room, 0)};
    for (char *word; room && (word = strtok_r(NULL, " ", &words));) {
        rs_parameter *parameter = add_parameter(node, strsep(&word, "="));
        if (word)
            read_value(word, parameter);
    }
    return room != NULL;
}

static const double *value_or(const rs_node *node, const char *name, const double *otherwise) {
    const rs_parameter *parameter = find_parameter(node, name);
    return parameter ? parameter->value : otherwise;
}

/* The index of a list's new last element. */
static uint32_t extend(rs_array *list) {
    assert(list->count < RECIPE_LIST_LENGTH);
    return (uint32_t)list->count++;
}

static bool add_geometry(recipe *made, const rs_node *node, rs_instance *instance, rs_error *error) {
    if (strcmp(node->type, "again") == 0) {
        instance->geometry_kind = instance[-1].geometry_kind;
        instance->geometry = instance[-1].geometry;
        return true;
    }
    if (strcmp(node->type, "splats") == 0) {
        instance->geometry_kind = RS_GEOMETRY_SPLATS;
        return prop_splats(&made->memory, &made->scene.splats) || FAIL_MEMORY(error, "a scene");
    }
    if (strcmp(node->type, "octree") != 0) {
        instance->geometry_kind = RS_GEOMETRY_MESH;
        instance->geometry = extend(&made->scene.meshes);
        return prop_mesh(node, &made->memory, &made->shapes[instance->geometry],
                         &made->meshes[instance->geometry], error);
    }
    instance->geometry_kind = RS_GEOMETRY_OCTREE;
    made->octree_file = prop_octree((uint32_t)*value_or(node, "resolution", (const double[]){64}), error);
    if (!made->octree_file)
        return false;
    made->octree = svo_view(made->octree_file);
    made->scene.octrees = ABI_ARRAY(&made->octree, 1);
    made->scene.streaming = &made->streaming;
    return true;
}

static bool place(recipe *made, const rs_node *node, rs_error *error) {
    const uint32_t number = extend(&made->scene.instances);
    const uint32_t last = (uint32_t)made->scene.materials.count - 1;
    const uint32_t *materials =
        arena_copy(&made->memory, (const uint32_t[]){last, last ? last - 1 : 0}, 2, sizeof *materials);
    rs_instance *instance = &made->instances[number];
    *instance = (rs_instance){.size = sizeof *instance,
                              .object_id = number + 1,
                              .materials = ABI_ARRAY(materials, 2),
                              .part_id = 2 * number + 3,
                              .class_id = 9 - number % 9};
    if (!materials)
        return FAIL_MEMORY(error, "a scene");
    if (!add_geometry(made, node, instance, error))
        return false;
    const double *at = value_or(node, "at", (const double[]){0, 0, 0});
    const double *scale = value_or(node, "scale", (const double[]){1, 1, 1});
    const double turn = *value_or(node, "turn", (const double[]){0}) * M_PI / 180;
    const double rotation[3][3] = {{cos(turn), 0, sin(turn)}, {0, 1, 0}, {-sin(turn), 0, cos(turn)}};
    /* An octree is fitted to the unit cube around the origin, as the shapes are. */
    const bool voxels = instance->geometry_kind == RS_GEOMETRY_OCTREE;
    for (int row = 0; row < 3; row++) {
        instance->to_world[row][3] = at[row];
        for (int axis = 0; axis < 3; axis++) {
            const double entry = rotation[row][axis] * scale[axis];
            instance->to_world[row][axis] = voxels ? entry / made->octree.high[axis] : entry;
            instance->to_world[row][3] -= voxels ? entry / 2 : 0;
        }
    }
    return true;
}

/* As common/channels.h spells it; empty for the channels that every film has. */
static const char *scale_of(const char *channel) {
#define SCALE_ROW(field, bit, scale, first, second, third) {first, second, third, #scale},
    static const char *const rows[][4] = {RS_FILM_GROUPS(SCALE_ROW)};
    for (size_t i = 0; i < 3 * COUNT_OF(rows); i++)
        if (strcmp(rows[i / 3][i % 3], channel) == 0)
            return rows[i / 3][3];
    return "";
}

bool channel_holds_bits(const char *name) {
    return strcmp(scale_of(name), "BITS") == 0;
}

static void set_film(recipe *made, const rs_node *node) {
    static const char *const fixed[FIXED_SUMS] = {"samples", "red", "green", "blue"};
    const double *size = value_or(node, "size", (const double[]){FILM_WIDTH, FILM_HEIGHT});
    const int32_t exponent = (int32_t)*value_or(node, "exponent", (const double[]){FILM_EXPONENT});
    const rs_rect all = {0, 0, (uint32_t)size[0], (uint32_t)size[1]};
    made->film = (rs_film){sizeof(rs_film), all.width, all.height, all, ABI_ARRAY(made->channels, 0)};
    for (uint64_t i = 0; i < FIXED_SUMS + node->parameters.count; i++) {
        const char *name =
            i < FIXED_SUMS ? fixed[i] : ABI_ELEMENT(rs_parameter, node->parameters, i - FIXED_SUMS).name;
        const bool counts = i == SUM_SAMPLES || span_place(span_of(scale_of(name)), "COUNT BITS MORE");
        if (strcmp(name, "size") != 0 && strcmp(name, "exponent") != 0)
            made->channels[extend(&made->film.channels)] =
                (rs_film_channel){sizeof(rs_film_channel), counts ? 0 : exponent, name};
    }
}

static bool add_node(recipe *made, const char *kind, const rs_node *node, rs_error *error) {
    rs_scene *described = &made->scene;
    const struct {
        const char *kind;
        rs_node *nodes;
        rs_array *list; /* NULL if a scene has one. */
    } homes[] = {{"integrator", &made->integrator, NULL},
                 {"filter", &made->filter, NULL},
                 {"camera", &made->camera, NULL},
                 {"world", &made->world, NULL},
                 {"streaming", &made->streaming, NULL},
                 {"light", made->lights, &described->lights},
                 {"material", made->materials, &described->materials},
                 {"texture", made->textures, &described->textures},
                 {"volume", made->volumes, &described->volumes}};
    for (size_t i = 0; i < COUNT_OF(homes); i++)
        if (strcmp(homes[i].kind, kind) == 0) {
            homes[i].nodes[homes[i].list ? extend(homes[i].list) : 0] = *node;
            return true;
        }
    assert(strcmp(kind, "object") == 0);
    rs_instance *last = &made->instances[described->instances.count - 1];
    last->object = arena_copy(&made->memory, node, 1, sizeof *node);
    return last->object || FAIL_MEMORY(error, "a scene");
}

static bool read_statement(recipe *made, char *words, rs_error *error) {
    const char *kind = strtok_r(words, " ", &words);
    rs_node node;
    if (!read_node(made, words, &node))
        return FAIL_MEMORY(error, "a scene");
    if (strcmp(kind, "film") == 0) {
        set_film(made, &node);
        return true;
    }
    const bool blurs = strcmp(kind, "blur") == 0;
    if (blurs || strcmp(kind, "next") == 0)
        return recipe_make_track(made, node.type, value_or(&node, "by", NULL), blurs ? 3 : 1,
                                 blurs ? &made->motion[extend(&made->scene.motion)]
                                       : &made->next_frame[extend(&made->scene.next_frame)]) ||
               FAIL_MEMORY(error, "a scene");
    return strcmp(kind, "place") == 0 ? place(made, &node, error) : add_node(made, kind, &node, error);
}

bool recipe_make(const char *text, recipe *made, rs_error *error) {
    *made = (recipe){.scene = {.size = sizeof(rs_scene),
                               .integrator = &made->integrator,
                               .filter = &made->filter,
                               .camera = &made->camera,
                               .world = &made->world,
                               .lights = ABI_ARRAY(made->lights, 0),
                               .materials = ABI_ARRAY(made->materials, 0),
                               .textures = ABI_ARRAY(made->textures, 0),
                               .meshes = ABI_ARRAY(made->meshes, 0),
                               .instances = ABI_ARRAY(made->instances, 0),
                               .volumes = ABI_ARRAY(made->volumes, 0),
                               .next_frame = ABI_ARRAY(made->next_frame, 0),
                               .motion = ABI_ARRAY(made->motion, 0)}};
    char *rest = arena_format(&made->memory,
                              "integrator path; filter blackman_harris; camera perspective; world constant;"
                              "streaming lru; film sums;%s",
                              text);
    if (!rest)
        return FAIL_MEMORY(error, "a scene");
    for (char *statement; (statement = strtok_r(rest, ";", &rest));)
        if (!read_statement(made, statement, error))
            return false;
    const bool has_images = made->scene.textures.count > 0 || strstr(text, "world image");
    return ((!has_images || prop_images(&made->memory, &made->scene.images)) &&
            (!strstr(text, "volume grid") ||
             prop_grids(&made->memory, strstr(text, "grid=2"), &made->scene.grids))) ||
           FAIL_MEMORY(error, "a scene");
}

void recipe_free(recipe *made) {
    for (uint64_t i = 0; i < made->scene.meshes.count; i++)
        model_free(&made->shapes[i]);
    svo_close(made->octree_file);
    arena_free(&made->memory);
    *made = (recipe){0};
}
