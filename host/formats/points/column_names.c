/* Tells what a column holds by its name, as scanners, survey programs and GIS write it. */
#include "host/formats/points/point_reader.h"

/* Where several columns fit a field, the earliest name wins: a plain z over a height above the ground. */
static const char *const field_names[FIELD_COUNT] = {
    [FIELD_X] = "x points0 easting eastings east e rechtswert lon long lng longitude",
    [FIELD_Y] = "y points1 northing northings north n hochwert lat latitude",
    [FIELD_Z] = "z points2 elevation elev ele height h altitude alt rl level",
    [FIELD_RED] = "r red rf diffusered colorr colorred rgb0",
    [FIELD_GREEN] = "g green gf diffusegreen colorg colorgreen rgb1",
    [FIELD_BLUE] = "b blue bf diffuseblue colorb colorblue rgb2",
    [FIELD_NORMAL_X] = "nx normalx normalsx normals0",
    [FIELD_NORMAL_Y] = "ny normaly normalsy normals1",
    [FIELD_NORMAL_Z] = "nz normalz normalsz normals2",
    [FIELD_INTENSITY] = "intensity scalarintensity reflectance i",
    [FIELD_CLASS] = "classification class scalarclassification c",
};

/* Words around the name of a coordinate that leave its meaning alone, as in POINT_X, xcoord and Easting_m. */
static const char qualifiers[] =
    "point points pos position coord coords coordinate vertex centroid world global "
    "local map grid geo gps utm wgs84 m mm cm ft usft meters metres feet deg dd";

static const char label_names[] = "id no nr num number p pt pid pnt point pointid pointn pointno pointnumber "
                                  "name pointname index idx fid oid objectid row station node unnamed0";

plain_name name_made_plain(span name) {
    plain_name plain = {0};
    size_t length = 0;
    name = span_before(span_before(name, '('), '[');
    for (const char *c = name.at; c < name.end && length + 1 < sizeof plain.text; c++)
        if (((*c | 32) >= 'a' && (*c | 32) <= 'z') || (*c >= '0' && *c <= '9'))
            plain.text[length++] = (char)(*c | 32);
    return plain;
}

/* As span_place(), for a name that has up to `most` qualifiers before or after the word. */
static unsigned place_of_qualified(const char *list, span name, unsigned most) {
    unsigned place = (unsigned)span_place(name, list);
    for (span rest = span_of(qualifiers); !place && most && !span_is_empty(rest);) {
        const span word = span_next_word(&rest);
        const size_t length = span_length(word);
        if (length >= span_length(name))
            continue;
        if (spans_match((span){name.at, name.at + length}, word))
            place = place_of_qualified(list, (span){name.at + length, name.end}, most - 1);
        if (!place && spans_match((span){name.end - length, name.end}, word))
            place = place_of_qualified(list, (span){name.at, name.end - length}, most - 1);
    }
    return place;
}

bool name_is_of_labels(span name) {
    const plain_name plain = name_made_plain(name);
    return span_is_empty(name) || span_place(span_of(plain.text), label_names);
}

point_columns columns_none(void) {
    point_columns columns = {0};
    for (size_t field = 0; field < FIELD_COUNT; field++)
        columns.of[field] = NO_COLUMN;
    return columns;
}

bool columns_assign(point_columns *columns, span name, size_t column) {
    const plain_name plain = name_made_plain(name);
    const span word = span_of(plain.text);
    if (span_place(word, label_names))
        return false;
    for (size_t field = 0; field < FIELD_COUNT; field++) {
        const unsigned place = place_of_qualified(field_names[field], word, field <= FIELD_Z ? 3 : 0);
        const unsigned rank = 2 * place + !span_place(word, field_names[field]);
        if (place && (columns->of[field] == NO_COLUMN || rank < columns->ranks[field])) {
            columns->of[field] = column;
            columns->ranks[field] = rank;
        }
        if (place)
            return true;
    }
    return false;
}

bool columns_have_three(const point_columns *columns, point_field first) {
    return columns->of[first] != NO_COLUMN && columns->of[first + 1] != NO_COLUMN &&
           columns->of[first + 2] != NO_COLUMN;
}
