/* Turns a height map into triangles: its surface, and the sides of the ground below. */
#include "geometry/mesh.h"
#include "simd/wide.h"

/* In the terrain's own frame, where its sides are 1 long. The obstacle's scale stretches it to any shape; in
 * this one the cells of the distance field suit most. */
#define RELIEF 0.2F
#define BASE_THICKNESS 0.01F
#define BOTTOMLESS 1e6F

typedef struct TerrainWriter {
    float *points;
    uint32_t *corners;
    uint32_t point_count, triangle_count;
} TerrainWriter;

static uint32_t add_point(TerrainWriter *writer, float x, float y, float z) {
    memcpy(writer->points + 3 * (size_t)writer->point_count, (const float[3]){x, y, z}, 3 * sizeof(float));
    return writer->point_count++;
}

static uint32_t add_point_below(TerrainWriter *writer, uint32_t above, float y) {
    return add_point(writer, writer->points[3 * (size_t)above], y, writer->points[3 * (size_t)above + 2]);
}

/* The corners run anticlockwise as seen from outside. */
static void add_quad(TerrainWriter *writer, uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    memcpy(writer->corners + 3 * (size_t)writer->triangle_count, (const uint32_t[6]){a, b, c, a, c, d},
           6 * sizeof(uint32_t));
    writer->triangle_count += 2;
}

/* The grid's border, from its first point along z, and so on round. */
static uint32_t border_point(uint32_t columns, uint32_t rows, uint32_t place) {
    if (place < rows - 1) return place * columns;
    place -= rows - 1;
    if (place < columns - 1) return (rows - 1) * columns + place;
    place -= columns - 1;
    return place < rows - 1 ? (rows - place) * columns - 1 : columns - 1 - (place - (rows - 1));
}

bool vl_triangulate_terrain(const volery_allocator *allocator, Mesh *mesh, const volery_asset *map,
                            volery_asset *solid) {
    const uint32_t columns = (uint32_t)map->columns, rows = (uint32_t)map->rows,
                   border = 2 * (columns + rows - 2);
    const size_t points = map->columns * map->rows + border + 4;
    if (!vl_buffer_reserve(allocator, &mesh->terrain_points, points, 3 * sizeof(float)) ||
        !vl_buffer_reserve(allocator, &mesh->terrain_triangles, 2 * points, 3 * sizeof(uint32_t)))
        return false;
    TerrainWriter writer = {mesh->terrain_points.data, mesh->terrain_triangles.data, 0, 0};
    const float range = map->high[1] - map->low[1], size = maximum(map->high[1], -map->low[1]);
    mesh->rise = size > 1e-9F ? RELIEF / maximum(range, size / 100) : RELIEF;
    const float base = mesh->rise * map->low[1] - BASE_THICKNESS;

    for (uint32_t row = 0; row < rows; row++)
        for (uint32_t column = 0; column < columns; column++) {
            const uint32_t at = add_point(&writer, (float)column / (float)(columns - 1) - 0.5F,
                                          mesh->rise * map->heights[writer.point_count],
                                          (float)row / (float)(rows - 1) - 0.5F);
            if (row > 0 && column > 0) add_quad(&writer, at - columns - 1, at - 1, at, at - columns);
        }
    const uint32_t first_base = writer.point_count;
    for (uint32_t place = 0; place < border; place++) {
        const uint32_t here = border_point(columns, rows, place), next = (place + 1) % border;
        add_quad(&writer, here, add_point_below(&writer, here, base), first_base + next,
                 border_point(columns, rows, next));
    }
    mesh->terrain = (volery_asset){.points = writer.points,
                                   .point_count = writer.point_count,
                                   .triangles = writer.corners,
                                   .triangle_count = writer.triangle_count,
                                   .low = {-0.5F, base, -0.5F},
                                   .high = {0.5F, mesh->rise * map->high[1], 0.5F}};

    /* Below what is drawn the sides go on down, so that nobody flies in underneath. */
    const uint32_t corners[4] = {0, rows - 1, border / 2, border / 2 + rows - 1},
                   first_deep = writer.point_count;
    for (uint32_t side = 0; side < 4; side++)
        add_quad(&writer, first_base + corners[side],
                 add_point_below(&writer, first_base + corners[side], -BOTTOMLESS),
                 first_deep + (side + 1) % 4, first_base + corners[(side + 1) % 4]);
    *solid = mesh->terrain;
    solid->point_count = writer.point_count;
    solid->triangle_count = writer.triangle_count;
    return true;
}
