/* Turns draw lists into pixels, one band of rows at a time.
 *
 * A band fits in the processor's cache. Bands share nothing that is written, so any number of threads paint
 * the same pixels. */
#ifndef VOLERY_RENDER_RASTER_H
#define VOLERY_RENDER_RASTER_H

#include "lib/render/scenery.h"

/* With this many levels of linear light, every sRGB value survives a round trip. */
enum { RASTER_BAND_ROWS = SCENERY_BAND_ROWS, RASTER_LEVELS = 8192, RASTER_TABLE = 2 * RASTER_LEVELS };

/* Zero-initialise it. It reuses its memory between frames. */
typedef struct Raster {
    struct BandBins *bins;      /* one for each list */
    struct BandBuffer *buffers; /* one for each thread */
    size_t bin_capacity, buffer_capacity;
    uint16_t srgb[RASTER_TABLE]; /* in 256ths; light a little below 0 wraps round to the zeros at the end */
} Raster;

/* Paints one or more lists, each over the one before. The first gives the sky, the clip and the scenery.
 * Returns false when out of memory. */
bool raster_paint(Raster *raster, const DrawList *lists, size_t count, const Image *image,
                  volery_world *workers);
void raster_free(Raster *raster);

/* About how much memory each thread takes to paint a picture of that width. */
size_t raster_bytes_per_thread(int width);

#endif
