/* SVG has no depth test. So the solids and the triangles that show are written from back to front, and a
 * primitive goes just under the first of them that hides any of it. */
#include "lib/image/svg.h"
#include "lib/render/triangles.h"

#include <math.h>
#include <stdlib.h>

/* A triangle or a solid: the sums over the samples at which it is the nearest surface. */
typedef struct Layer {
    double key, red, green, blue;
    uint32_t samples;
} Layer;

/* Layers are numbered from 0, and primitives after them. */
typedef struct Item {
    float key; /* of the layer, or of the one that the primitive goes under */
    uint32_t layer, number;
} Item;

typedef struct Sorter {
    Svg *svg;
    const Scenery *scenery;
    size_t layer_count;
    Layer *layers;          /* the triangles, and then the solids */
    SurfaceSample *nearest; /* at each pixel, with its layer as the owner */
    SurfaceSample *band;
} Sorter;

static void add_sample(const Sorter *sorter, SurfaceSample sample, int column, int row, int place) {
    const size_t triangles = sorter->scenery->triangle_count;
    const uint32_t owner = sample.owner;
    if (owner != UINT32_MAX && owner >= triangles)
        sample.owner = (uint32_t)(triangles + (owner - triangles) / FACES);
    if (place == 0) sorter->nearest[(size_t)row * (size_t)sorter->svg->width + (size_t)column] = sample;
    if (owner == UINT32_MAX) return;
    Layer *layer = &sorter->layers[sample.owner];
    layer->key += sample.key;
    layer->samples++;
    if (owner >= triangles) return;
    const Color color =
        scenery_shade_owner(sorter->svg->list, owner, (float)column + sample_offsets[place][0],
                            (float)row + sample_offsets[place][1]);
    layer->red += color.red;
    layer->green += color.green;
    layer->blue += color.blue;
}

static void trace(const Sorter *sorter) {
    const SurfaceSample *next = NULL;
    for (int row = 0; row < sorter->svg->height; row++) {
        if (row % SCENERY_BAND_ROWS == 0) {
            scenery_trace_band(sorter->scenery, row / SCENERY_BAND_ROWS, sorter->svg->width, sorter->band);
            next = sorter->band;
        }
        for (int column = 0; column < sorter->svg->width; column++)
            for (int place = 0; place < SCENERY_SAMPLES; place++)
                add_sample(sorter, *next++, column, row, place);
    }
}

/* A floor or a tank is behind all that stands in it, and the ground behind those. */
static float layer_key(const Sorter *sorter, size_t index) {
    const Scenery *scenery = sorter->scenery;
    if (index >= scenery->triangle_count) {
        const Solid *solid = &scenery->solids[index - scenery->triangle_count];
        if (solid->is_ground) return INFINITY;
        if (solid->obstacle.hollow || solid->obstacle.shape == VOLERY_SHAPE_PLANE) return 1e30f;
    }
    return (float)(sorter->layers[index].key / sorter->layers[index].samples);
}

static int farthest_first(const void *left, const void *right) {
    const Item *a = left, *b = right;
    if (a->key != b->key) return a->key < b->key ? 1 : -1;
    if (a->layer != b->layer) return a->layer < b->layer ? -1 : 1;
    /* Under a layer, its primitives come first, in their order. */
    if ((a->number == a->layer) != (b->number == b->layer)) return a->number == a->layer ? 1 : -1;
    return (a->number > b->number) - (a->number < b->number);
}

static Item place_primitive(const Sorter *sorter, size_t index) {
    const Svg *svg = sorter->svg;
    const Primitive *primitive = &svg->list->primitives[index];
    Item item = {-INFINITY, UINT32_MAX, (uint32_t)(sorter->layer_count + index)};
    for (uint32_t corner = 0; corner < primitive->count; corner++) {
        const Vertex *vertex = &svg->list->vertices[primitive->first + corner];
        const size_t column = (size_t)clamp(vertex->x, 0, (float)svg->width - 1),
                     row = (size_t)clamp(vertex->y, 0, (float)svg->height - 1);
        const SurfaceSample sample = sorter->nearest[row * (size_t)svg->width + column];
        if (!(key_depth(&sorter->scenery->camera, sample.key) < vertex->depth)) continue;
        const Item under = {layer_key(sorter, sample.owner), sample.owner, item.number};
        if (farthest_first(&under, &item) < 0) item = under;
    }
    return item;
}

/* Whether the pixel shows a layer that is nearer than this triangle's plane, and yet written before it. */
static bool would_cover(const Sorter *sorter, uint32_t layer, const ScreenTriangle *triangle, int column,
                        int row) {
    const SurfaceSample nearest = sorter->nearest[(size_t)row * (size_t)sorter->svg->width + (size_t)column];
    const uint32_t owner = nearest.owner;
    const double *key = triangle->key;
    return owner != UINT32_MAX && owner != layer &&
           nearest.key < key[0] * ((double)column + sample_offsets[0][0]) +
                             key[1] * ((double)row + sample_offsets[0][1]) + key[2] &&
           farthest_first(&(Item){layer_key(sorter, owner), owner, owner},
                          &(Item){layer_key(sorter, layer), layer, layer}) < 0;
}

/* The pixels of a row that lie within `margin` of the triangle. */
static Span span_near(const ScreenTriangle *triangle, int row, int margin, int width) {
    Span wide = {.first = width};
    for (int other = row - margin; other <= row + margin; other++) {
        const Span span =
            triangle_span(triangle, sample_offsets[0][0], (float)other + sample_offsets[0][1], width);
        if (span.first >= span.end) continue;
        if (span.first - margin < wide.first) wide.first = span.first > margin ? span.first - margin : 0;
        if (span.end + margin > wide.end) wide.end = span.end + margin < width ? span.end + margin : width;
    }
    return wide;
}

/* Returns whether the triangle would cover any pixel wrongly. With `write`, it writes those as a path, and
 * includes the pixels that only its stroke touches. */
static bool find_overlaps(const Sorter *sorter, uint32_t index, const ScreenTriangle *triangle, bool write) {
    const Svg *svg = sorter->svg;
    const PixelRect bounds = triangle_bounds(triangle);
    const int end_row = (int)clamp(bounds.bottom + 2, 0, (float)svg->height);
    bool found = false;
    for (int row = (int)clamp(bounds.top - 1, 0, (float)svg->height); row < end_row; row++) {
        const Span span = span_near(triangle, row, write ? 1 : 0, svg->width);
        for (int column = span.first; column < span.end; column++) {
            const int first = column;
            while (column < span.end && would_cover(sorter, index, triangle, column, row)) column++;
            found |= column > first;
            if (write && column > first) fprintf(svg->stream, "M%d %dH%dv1H%dz", first, row, column, first);
        }
    }
    return found;
}

/* No order suits triangles that cross, so those get a clip path. Returns whether this one does. */
static bool write_clip(const Sorter *sorter, uint32_t index, const ScreenTriangle *triangle) {
    const Svg *svg = sorter->svg;
    if (!find_overlaps(sorter, index, triangle, false)) return false;
    fprintf(svg->stream, "<clipPath id=\"t%lu\"><path clip-rule=\"evenodd\" d=\"M0 0H%dV%dH0z",
            (unsigned long)index, svg->width, svg->height);
    (void)find_overlaps(sorter, index, triangle, true);
    fputs("\"/></clipPath>\n", svg->stream);
    return true;
}

/* A stroke of its own colour closes the hairline gaps that viewers leave between neighbours. */
static void write_triangle(const Sorter *sorter, uint32_t index) {
    const Scenery *scenery = sorter->scenery;
    const SeenTriangle *seen = &scenery->triangles[index];
    const MeshView view = mesh_view(&scenery->camera, &scenery->solids[seen->solid], scenery->corners);
    ScreenTriangle triangle;
    (void)triangle_project(&view, seen->first_corner, &triangle);
    float outline[4][2];
    const int count = triangle_outline(&triangle, outline);
    const Layer *layer = &sorter->layers[index];
    const Pixel color =
        color_to_pixel((Color){(float)(layer->red / layer->samples), (float)(layer->green / layer->samples),
                               (float)(layer->blue / layer->samples)});
    FILE *stream = sorter->svg->stream;
    const bool clipped = write_clip(sorter, index, &triangle);
    fputs("<path ", stream);
    if (clipped) fprintf(stream, "clip-path=\"url(#t%lu)\" ", (unsigned long)index);
    fprintf(stream, "class=\"t\" color=\"#%02x%02x%02x\" d=\"", color.red, color.green, color.blue);
    for (int corner = 0; corner < count; corner++)
        fprintf(stream, "%c%.1f %.1f", corner ? ' ' : 'M', outline[corner][0], outline[corner][1]);
    fputs("z\"/>\n", stream);
}

static void write_items(const Sorter *sorter, Item *items) {
    Svg *svg = sorter->svg;
    const size_t triangles = sorter->scenery->triangle_count;
    size_t count = 0;
    for (uint32_t layer = 0; layer < sorter->layer_count; layer++)
        if (sorter->layers[layer].samples > 0)
            items[count++] = (Item){layer_key(sorter, layer), layer, layer};
    for (size_t index = 0; index < svg->list->primitive_count; index++)
        items[count++] = place_primitive(sorter, index);
    qsort(items, count, sizeof *items, farthest_first);
    if (triangles > 0)
        fputs("<style>.t{fill:currentColor;stroke:currentColor;stroke-width:.7;stroke-linejoin:round}</"
              "style>\n",
              svg->stream);
    for (const Item *item = items; item < items + count; item++) {
        if (item->number >= sorter->layer_count)
            svg_primitive(svg, &svg->list->primitives[item->number - sorter->layer_count]);
        else if (item->number >= triangles)
            svg_solid_3d(svg, &sorter->scenery->solids[item->number - triangles]);
        else
            write_triangle(sorter, item->number);
    }
}

bool svg_layers(Svg *svg) {
    const Scenery *scenery = svg->list->scenery;
    const size_t layer_count = scenery->triangle_count + scenery->count, width = (size_t)svg->width;
    const Sorter sorter = {svg,
                           scenery,
                           layer_count,
                           calloc(layer_count + 1, sizeof(Layer)),
                           calloc(width * (size_t)svg->height, sizeof(SurfaceSample)),
                           calloc(width * SCENERY_BAND_ROWS * SCENERY_SAMPLES, sizeof(SurfaceSample))};
    Item *items = calloc(layer_count + svg->list->primitive_count + 1, sizeof *items);
    const bool allocated = sorter.layers && sorter.nearest && sorter.band && items;
    if (allocated) {
        trace(&sorter);
        write_items(&sorter, items);
    }
    free(sorter.layers);
    free(sorter.nearest);
    free(sorter.band);
    free(items);
    return allocated;
}
