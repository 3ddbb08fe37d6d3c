/* Sorts primitives into bands, paints each band in linear light, and encodes it as sRGB. */
#include "lib/render/raster.h"

#include "lib/render/parallel.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CANVAS_ROWS = RASTER_BAND_ROWS + 2 * CANVAS_MARGIN, RUN_PIXELS = 64, DITHER_SIDE = 8 };

/* What painting needs of a primitive. To avoid a cache miss, the primitive itself is read only for its blur.
 */
typedef struct BandEntry {
    uint32_t primitive, first;
    unsigned count : 24, kind : 7, blurred : 1;
} BandEntry;

/* The primitives of one list, band by band. */
typedef struct BandBins {
    uint32_t *starts;   /* where each band's entries start, and the last one's end */
    BandEntry *entries; /* the primitives that touch each band, in the list's order */
    size_t start_capacity, entry_capacity;
    bool filled;
} BandBins;

/* One thread's buffers for a band. */
typedef struct BandBuffer {
    int width; /* 0 until it is set up */
    LinearRgba *light;
    float *areas, *depths;
    SurfaceSample *samples; /* NULL until there is scenery in 3D */
    bool failed;
} BandBuffer;

typedef struct RasterTask {
    const Raster *raster;
    const DrawList *lists;
    size_t list_count;
    const Image *image;
    int band_count;
} RasterTask;

static size_t canvas_pitch(int width) { return (size_t)width + 2 * (size_t)CANVAS_MARGIN; }

size_t raster_bytes_per_thread(int width) {
    return canvas_pitch(width) * CANVAS_ROWS *
           (sizeof(LinearRgba) + sizeof(float) + SCENERY_SAMPLES * sizeof(SurfaceSample));
}

static void band_buffer_free(BandBuffer *buffer) {
    free(buffer->light);
    free(buffer->areas);
    free(buffer->depths);
    free(buffer->samples);
    *buffer = (BandBuffer){0};
}

static bool band_buffer_init(BandBuffer *buffer, int width) {
    if (buffer->width == width) return true;
    band_buffer_free(buffer);
    size_t pitch = canvas_pitch(width);
    buffer->light = calloc(pitch * CANVAS_ROWS, sizeof *buffer->light);
    buffer->depths = calloc(pitch * CANVAS_ROWS, sizeof *buffer->depths);
    buffer->areas = calloc(pitch, sizeof *buffer->areas);
    buffer->failed = !buffer->light || !buffer->depths || !buffer->areas;
    if (!buffer->failed) buffer->width = width;
    return !buffer->failed;
}

void raster_free(Raster *raster) {
    for (size_t index = 0; index < raster->bin_capacity; index++) {
        free(raster->bins[index].starts);
        free(raster->bins[index].entries);
    }
    for (size_t index = 0; index < raster->buffer_capacity; index++)
        band_buffer_free(&raster->buffers[index]);
    free(raster->bins);
    free(raster->buffers);
}

static int band_at(int band_count, float y) {
    return (int)clamp(y / RASTER_BAND_ROWS, 0, (float)(band_count - 1));
}

static bool bin_primitives(BandBins *bin, const DrawList *list, int band_count) {
    size_t slots = (size_t)band_count + 2, total = 0;
    uint32_t *starts = array_reserve(bin->starts, &bin->start_capacity, slots, sizeof *starts);
    if (!starts) return false;
    bin->starts = memset(starts, 0, slots * sizeof *starts);

    /* A difference array counts the primitives in each band. Each band's start is stored one slot later, and
     * filling the band advances it to the band's end. */
    uint32_t *next = starts + 1, touching = 0;
    for (size_t i = 0; i < list->primitive_count; i++) {
        const Primitive *primitive = &list->primitives[i];
        next[band_at(band_count, primitive->top)]++;
        next[band_at(band_count, primitive->bottom) + 1]--;
    }
    for (int band = 0; band < band_count; band++) {
        touching += next[band];
        next[band] = (uint32_t)total;
        total += touching;
    }
    BandEntry *entries = array_reserve(bin->entries, &bin->entry_capacity, total, sizeof *entries);
    if (!entries) return false;
    bin->entries = entries;
    for (uint32_t index = 0; index < list->primitive_count; index++) {
        const Primitive *primitive = &list->primitives[index];
        BandEntry entry = {index, primitive->first, primitive->count, primitive->kind,
                           primitive->blur.x != 0 || primitive->blur.y != 0};
        int last = band_at(band_count, primitive->bottom);
        for (int band = band_at(band_count, primitive->top); band <= last; band++)
            entries[next[band]++] = entry;
    }
    return true;
}

static void sort_list(void *context, size_t index, int worker) {
    (void)worker;
    const RasterTask *task = context;
    BandBins *bin = &task->raster->bins[index];
    bin->filled = bin_primitives(bin, &task->lists[index], task->band_count);
}

/* A primitive whose vertices are being prefetched. */
typedef struct QueuedPrimitive {
    const Vertex *vertices;
    const Primitive *primitive;
    BandEntry entry;
} QueuedPrimitive;

static void paint_primitive(const Canvas *canvas, const QueuedPrimitive *pending) {
    MotionBlur blur = pending->entry.blurred ? pending->primitive->blur : (MotionBlur){0, 0};
    switch ((PrimitiveKind)pending->entry.kind) {
    case PRIMITIVE_POLYGON: paint_polygon(canvas, pending->vertices, pending->entry.count, blur); break;
    case PRIMITIVE_RIBBON: paint_ribbon(canvas, pending->vertices, pending->entry.count); break;
    case PRIMITIVE_SPECK: paint_speck(canvas, pending->vertices, blur); break;
    }
}

/* A band's primitives are scattered over the lists, so each is prefetched, and painted 16 primitives later.
 */
static void paint_primitives(const RasterTask *task, const Canvas *canvas, size_t band) {
    enum { QUEUE = 16 };
    const BandBins *bins = task->raster->bins;
    QueuedPrimitive queue[QUEUE];
    size_t queued = 0;
    for (size_t index = 0; index < task->list_count; index++) {
        const DrawList *list = &task->lists[index];
        const BandBins *bin = &bins[index];
        if (index + 2 < task->list_count) {
            PREFETCH(&bin[2].starts[band]);
            for (uint32_t slot = bin[1].starts[band]; slot < bin[1].starts[band + 1]; slot += 5)
                PREFETCH(&bin[1].entries[slot]);
        }
        for (uint32_t slot = bin->starts[band]; slot < bin->starts[band + 1]; slot++, queued++) {
            BandEntry entry = bin->entries[slot];
            const Vertex *vertices = &list->vertices[entry.first];
            PREFETCH(vertices);
            PREFETCH(&vertices[entry.count / 2]);
            PREFETCH(&vertices[entry.count - 1].depth);
            if (entry.blurred) PREFETCH(&list->primitives[entry.primitive].blur);
            if (queued >= QUEUE) paint_primitive(canvas, &queue[queued % QUEUE]);
            queue[queued % QUEUE] = (QueuedPrimitive){vertices, &list->primitives[entry.primitive], entry};
        }
    }
    for (size_t slot = queued < QUEUE ? 0 : queued - QUEUE; slot < queued; slot++)
        paint_primitive(canvas, &queue[slot % QUEUE]);
}

static void fill(LinearRgba *light, int first, int end, LinearRgba sky) {
    for (int column = first; column < end; column++) light[column] = sky;
}

static LinearRgba sky_at(const RasterTask *task, int row) {
    if (task->image->opacities) return (LinearRgba){{0}};
    return rgba_of(draw_list_sky(task->lists, (float)row + 0.5f));
}

/* Primitives spill a little over the clip. This clears everything outside it, including the margins. */
static void clear_outside_clip(const RasterTask *task, const Canvas *canvas) {
    int end = canvas->width + CANVAS_MARGIN;
    for (int row = canvas->first_row - CANVAS_MARGIN;
         row < canvas->first_row + RASTER_BAND_ROWS + CANVAS_MARGIN; row++) {
        bool inside = (float)row >= canvas->clip.top && (float)row < canvas->clip.bottom;
        LinearRgba sky = sky_at(task, row);
        fill(canvas_row(canvas, row), -CANVAS_MARGIN, inside ? (int)canvas->clip.left : end, sky);
        if (inside) fill(canvas_row(canvas, row), (int)canvas->clip.right, end, sky);
    }
}

/* What is added to a row's sRGB values before their 256ths are dropped: a half, or Bayer's pattern. */
static void plan_rounding(unsigned rounding[DITHER_SIDE], unsigned row, bool dithered) {
    for (unsigned column = 0; column < DITHER_SIDE; column++) {
        unsigned rank = 0;
        for (unsigned bit = 0; bit < 3; bit++)
            rank = rank * 4 + ((column ^ row) >> bit & 1) * 2 + (row >> bit & 1);
        rounding[column] = dithered ? 4 * rank + 2 : 128;
    }
}

/* Floats near this one lie a level apart, so adding it leaves the rounded level in the lowest bits. */
#define LEVEL_SHIFTER (1.5f * 0x1p23f / RASTER_LEVELS)

/* The arithmetic has a loop of its own, which compilers turn into vector instructions. */
static void encode_run(const uint16_t *restrict srgb, const LinearRgba *restrict light, int count,
                       const unsigned *restrict rounding, Pixel *restrict pixels) {
    uint32_t levels[RUN_PIXELS][4];
    for (int index = 0; index < count; index++)
        for (int channel = 0; channel < 4; channel++) {
            union {
                float number;
                uint32_t bits;
            } shifted = {light[index].channels[channel] + LEVEL_SHIFTER};
            levels[index][channel] = shifted.bits % RASTER_TABLE;
        }
    for (int index = 0; index < count; index++) {
        unsigned added = rounding[(unsigned)index % DITHER_SIDE];
        pixels[index] = (Pixel){(uint8_t)((srgb[levels[index][0]] + added) >> 8),
                                (uint8_t)((srgb[levels[index][1]] + added) >> 8),
                                (uint8_t)((srgb[levels[index][2]] + added) >> 8)};
    }
}

static void unpremultiply(LinearRgba *light, int count, uint8_t *opacities) {
    for (int index = 0; index < count; index++) {
        float opacity = clamp(light[index].channels[3], 0, 1);
        opacities[index] = (uint8_t)(opacity * 255 + 0.5f);
        light[index] = rgba_mix((LinearRgba){{0}}, light[index], opacities[index] ? 1 / opacity : 0);
    }
}

static void encode_row(const RasterTask *task, LinearRgba *light, int row) {
    const Image *image = task->image;
    size_t start = (size_t)row * (size_t)image->width;
    unsigned rounding[DITHER_SIDE];
    plan_rounding(rounding, (unsigned)row, !image->opacities && draw_list_graded(task->lists));
    if (image->opacities) unpremultiply(light, image->width, image->opacities + start);
    for (int column = 0; column < image->width; column += RUN_PIXELS)
        encode_run(task->raster->srgb, light + column,
                   image->width - column < RUN_PIXELS ? image->width - column : RUN_PIXELS, rounding,
                   image->pixels + start + column);
}

static void paint_band(void *context, size_t band, int worker) {
    const RasterTask *task = context;
    const Image *image = task->image;
    const DrawList *list = task->lists;
    BandBuffer *buffer = &task->raster->buffers[worker];
    if (buffer->failed || !band_buffer_init(buffer, image->width)) return;

    int first_row = (int)band * RASTER_BAND_ROWS;
    int end_row = image->height - first_row < RASTER_BAND_ROWS ? image->height : first_row + RASTER_BAND_ROWS;
    float top = (float)first_row, bottom = (float)end_row, right = (float)image->width;
    size_t pitch = canvas_pitch(image->width), corner = CANVAS_MARGIN * pitch + CANVAS_MARGIN;
    Canvas canvas = {
        .light = buffer->light + corner,
        .areas = buffer->areas,
        .width = image->width,
        .pitch = (ptrdiff_t)pitch,
        .first_row = first_row,
        .clip = {clamp(roundf(list->clip.left), 0, right), clamp(roundf(list->clip.top), top, bottom),
                 clamp(roundf(list->clip.right), 0, right), clamp(roundf(list->clip.bottom), top, bottom)},
        .depths = list->scenery && list->scenery->camera.nearness > 0 ? buffer->depths + corner : NULL};

    for (int row = (int)canvas.clip.top; row < (int)canvas.clip.bottom; row++)
        fill(canvas_row(&canvas, row), (int)canvas.clip.left, (int)canvas.clip.right, sky_at(task, row));
    if (canvas.depths && !buffer->samples)
        buffer->samples =
            calloc((size_t)image->width * RASTER_BAND_ROWS * SCENERY_SAMPLES, sizeof *buffer->samples);
    buffer->failed = canvas.depths && !buffer->samples;
    if (buffer->failed) return;
    if (canvas.depths)
        paint_scenery_3d(&canvas, list, buffer->samples);
    else if (list->scenery)
        paint_scenery_2d(&canvas, list->scenery);
    paint_primitives(task, &canvas, band);
    clear_outside_clip(task, &canvas);
    for (int row = first_row; row < end_row; row++) encode_row(task, canvas_row(&canvas, row), row);
}

static bool reserve_buffers(Raster *raster, size_t lists, size_t threads) {
    BandBins *bins = array_reserve_zeroed(raster->bins, &raster->bin_capacity, lists, sizeof *bins);
    if (bins) raster->bins = bins;
    BandBuffer *buffers =
        array_reserve_zeroed(raster->buffers, &raster->buffer_capacity, threads, sizeof *buffers);
    if (buffers) raster->buffers = buffers;
    return bins && buffers;
}

bool raster_paint(Raster *raster, const DrawList *lists, size_t count, const Image *image,
                  volery_world *workers) {
    size_t threads = (size_t)worker_count(workers);
    if (!reserve_buffers(raster, count, threads)) return false;
    if (raster->srgb[RASTER_LEVELS] == 0)
        for (int level = 0; level < RASTER_TABLE - RASTER_LEVELS / 4; level++)
            raster->srgb[level] = (uint16_t)lroundf(255 * 256 * light_to_srgb((float)level / RASTER_LEVELS));

    RasterTask task = {raster, lists, count, image,
                       (image->height + RASTER_BAND_ROWS - 1) / RASTER_BAND_ROWS};
    parallel_run(workers, sort_list, &task, count);
    for (size_t index = 0; index < count; index++)
        if (!raster->bins[index].filled) return false;
    parallel_run(workers, paint_band, &task, (size_t)task.band_count);
    bool painted = true;
    for (BandBuffer *buffer = raster->buffers; buffer < raster->buffers + threads; buffer++) {
        painted = painted && !buffer->failed;
        buffer->failed = false;
    }
    return painted;
}
