/* Tables of points as survey programs, GIS, R and spreadsheets write them, and elevation grids. */
#include "host/formats/points/points.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

/* The count of points and the last one's position, or the error. */
static const char *read_table(const char *text) {
    static rs_error said;
    input_file file = {.path = "a.csv", .data = (const uint8_t *)text, .size = strlen(text)};
    scan_point points[64];
    size_t count;
    said = NO_ERROR;
    point_reader *reader = points_open(&file, NULL, NULL, &said);
    if (reader && points_read(reader, points, COUNT_OF(points), &count, &said)) {
        const double *at = points[count - 1].position;
        snprintf(said.message, sizeof said.message, "%zu: %.12g %.12g %.12g", count, at[0], at[1], at[2]);
    }
    points_close(reader);
    file_close(&file);
    return said.message;
}

#define SURVEY_POINT "2: 512034.25 5400000.5 310.125"
#define NUMBERED "\n1,512033.5,5400001.75,309.5\n2,512034.25,5400000.5,310.125\n"
#define NUMBERED_WITH_SPACES "\n1 512033.5 5400001.75 309.5\n2 512034.25 5400000.5 310.125\n"

static void expect_all(const char *const *texts, size_t count, const char *wanted) {
    for (size_t i = 0; i < count; i++)
        cr_expect(strstr(read_table(texts[i]), wanted), "%s\ngives %s", texts[i], read_table(texts[i]));
}

Test(point_tables, headers_tell_the_coordinates_from_point_numbers) {
    const char *const texts[] = {
        "OBJECTID,POINT_X,POINT_Y,POINT_Z" NUMBERED,
        "ID,X_m,Y_m,Z_m" NUMBERED,
        "id,pos_x,pos_y,pos_z" NUMBERED,
        "Point,Easting,Northing,Level" NUMBERED,
        "fid,xcoord,ycoord,zcoord" NUMBERED,
        "\"Point ID\",\"Points:0\",\"Points:1\",\"Points:2\"" NUMBERED,
        "shot,scanX,scanY,scanZ" NUMBERED,
        "Nr,UTM_E,UTM_N,Terrain" NUMBERED,
        "n,x,y,z" NUMBERED "Total,1024067.75,10800002.25,619.625\n",
        "id,x,y,z,note\nBM,1,2,3,bolt\n2,512034.25,5400000.5,310.125\n",
        "Point ID X Y Z" NUMBERED_WITH_SPACES,
        "# No X (m) Y (m) Z (m)" NUMBERED_WITH_SPACES,
        "P,N,E,Z,D\n7,1,2,3,\n3,5400000.5,512034.25,310.125,oak\n",
        "lat,lon,Easting,Northing,h,Elevation\n1,2,3,4,5,6\n48,9,512034.25,5400000.5,2,310.125\n",
        "vel_x,vel_y,vel_z,pos_x,pos_y,pos_z,class\n1,2,3,4,5,6,chair\n1,2,3,512034.25,5400000.5,310.125,"
        "desk\n",
        "Surveyed 12 03 2024\nid,x,y,z\n,m,m,m" NUMBERED};
    expect_all(texts, COUNT_OF(texts), SURVEY_POINT);
}

Test(point_tables, row_names_are_no_coordinates) {
    const char *const texts[] = {"x y z" NUMBERED_WITH_SPACES,
                                 "\"x\" \"y\" \"z\"\n\"9\" 1 2 3\n\"4\" 512034.25 5400000.5 310.125\n",
                                 "\"V1\" \"V2\" \"V3\"\n\"1\" 1 2 3\n\"2\" 512034.25 5400000.5 310.125\n",
                                 "\"\",\"V1\",\"V2\",\"V3\"" NUMBERED,
                                 ",x,y,z" NUMBERED,
                                 ",0,1,2" NUMBERED,
                                 "0,1,2\n1.5,2,3\n512034.25,5400000.5,310.125\n",
                                 "x y z\n1.5 2 3 40\n512034.25 5400000.5 310.125 41\n"};
    expect_all(texts, COUNT_OF(texts), SURVEY_POINT);
}

Test(point_tables, quoted_cells_may_hold_separators_quotes_and_line_breaks) {
    const char *const texts[] = {
        "note,x,y,z\n\"\",1,2,3\n\"a 12\"\" pipe, 7, 8\",512034.25,5400000.5,310.125\n",
        "note,x,y,z\n\"two\r\nlines\",1,2,3\r\n\"\n# 4,5,6\n\",512034.25,5400000.5,310.125\n",
        "x,y,z,note\n1,2,3,\"stray\n512034.25,5400000.5,310.125,\"another\n"};
    expect_all(texts, COUNT_OF(texts), SURVEY_POINT);
}

Test(point_tables, thousands_separators_follow_from_the_decimal_mark) {
    const char *const texts[] = {
        "x,y,z\n1,2,3\n\"512,034.25\",\"5,400,000.5\",310.125\n", "1;2;3\n512.034,25;5.400.000,5;310,125\n",
        "1;2;3\n512 034,25;5\u00a0400\u202f000,5;310,125\n", "1\t2\t3\n512'034.25\t5'400'000.5\t310.125\n",
        "1 2 3\n5,12,034.25 54,00,000.5 310.125\n"};
    expect_all(texts, COUNT_OF(texts), SURVEY_POINT);
    cr_expect_str_eq(read_table("512,034\t5,400,000\t1,310\n"), "1: 512034 5400000 1310");
    cr_expect_str_eq(read_table("512.034;5.400.000;1.310\n"), "1: 512034 5400000 1310");
    cr_expect_str_eq(read_table("0,034\t5,400\t1,310\n"), "1: 0.034 5.4 1.31");
    cr_expect_str_eq(read_table("2,034;5,400;1,310\n"), "1: 2.034 5.4 1.31");
    cr_expect_str_eq(read_table("2.034;5.400;1.310\n"), "1: 2.034 5.4 1.31");
}

Test(point_tables, what_is_ambiguous_is_refused_with_the_cause) {
    const char *const numbered[] = {NUMBERED, NUMBERED_WITH_SPACES, ("V1,V2,V3,V4" NUMBERED),
                                    "1007,1.5,2.5,3,oak\n203,4.5,5.5,6,ash\n", "P1,1,2,3\nP2,4,5,6\n"};
    expect_all(numbered, COUNT_OF(numbered), "column 1 holds point numbers or names");
    const char *const unnamed[] = {"Punkt,Nord,Ost,Kote" NUMBERED, "time,a,b2,c2\n0.5,1,2,3\n",
                                   "ax,ay,az,bx,by,bz\n1,2,3,4,5,6\n"};
    expect_all(unnamed, COUNT_OF(unnamed), "does not tell which columns are x, y and z");
    const char *const grouped[] = {
        "x,y,z\n512,034.25,5,400,000.5,310.125\n", "x y z\n512 034.25 5 400 000.5 310.125\n",
        "512,034.25,5,400,000.5,310.125\n", "x,y,z\n1,5,2,25,3,5\n", "512,034\t400,000\t1,310\n"};
    expect_all(grouped, COUNT_OF(grouped), "thousands separator");
    cr_expect_str_eq(read_table("x,y,z\n1,(2),3\n"), "a.csv:2: column 2 is not a number: '(2)'");
    cr_expect_str_eq(read_table("id,x,y,z\nA,1,2,\nB,1,2,3\n"), "a.csv:2: the line has no column 4");
}

Test(point_tables, a_whole_x_that_counts_along_a_raster_is_no_point_number) {
    char text[1000] = "";
    for (int x = 0; x < 20; x++)
        sprintf(text + strlen(text), "%d 7 %d.5 0.25\n", x, x * x % 7);
    cr_expect_str_eq(read_table(text), "20: 19 7 4.5");
    cr_expect_str_eq(read_table("512 345 678 0.5\n512 346 678 0.25\n"), "2: 512 346 678");
    *text = '\0';
    for (int i = 0; i < 20; i++)
        sprintf(text + strlen(text), "%d %d %d 7\n", 1000 + 10 * i, i * i % 7, i % 3);
    cr_expect(strstr(read_table(text), "column 1 holds point numbers"));
}

Test(point_tables, an_elevation_grid_gives_the_centres_of_its_cells_from_the_north) {
    const char *const texts[] = {
        "ncols 3\nnrows 2\nxllcorner 100\nyllcorner 200\ncellsize 2\nNODATA_value -1\n1 2 3\n4 5.5 -1\n",
        "NCOLS\t3\r\nNROWS\t2\r\nXLLCENTER 101\r\nYLLCENTER 201\r\nCELLSIZE 2,0\r\n1 2\r\n3 4 5,5 -9999",
        "ncols 3\nnrows 2\nxllcorner 100\nyllcorner 199\ndx 2\ndy 4\nnodata_value -3.4028234663852886e+38\n"
        "1 2 3 4 5.5 -3.4028235e+38\n",
        "north: 204\nsouth: 200\neast: 106\nwest: 100\nrows: 2\ncols: 3\n1 2 3\n4 5.5 *\n"};
    expect_all(texts, COUNT_OF(texts), "5: 103 201 5.5");
    cr_expect(strstr(read_table("ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2 3\n"),
                     "cut off after 3 of 4 heights"));
    cr_expect(strstr(read_table("ncols 1\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2 3\n"),
                     "a.csv:6: there are more than the 2 heights"));
    cr_expect(strstr(read_table("ncols 3\nnrows 1\n1 2 3\n"), "needs ncols, nrows, xllcorner"));
}
