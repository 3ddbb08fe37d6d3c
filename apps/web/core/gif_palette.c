/* Maps a film's frames onto a GIF's palette, which is chosen as `volery render` chooses it. */
#include "bindings/js/glue/render/picture.h"
#include "lib/image/quantize.h"

#include <stdlib.h>
#include <string.h>

typedef struct GifPalette {
    Palette *palette;
    Swatches swatches; /* those that it was made for */
} GifPalette;

FOR_PAGE GifPalette *web_palette_create(void);
FOR_PAGE void web_palette_destroy(GifPalette *gif);
FOR_PAGE size_t web_palette_size(void);
FOR_PAGE const Pixel *web_palette_map(GifPalette *gif, const Viewport *viewport, const uint8_t *rgba,
                                      int width, int height, uint8_t *indices);

GifPalette *web_palette_create(void) { return calloc(1, sizeof(GifPalette)); }

void web_palette_destroy(GifPalette *gif) {
    palette_destroy(gif->palette);
    free(gif);
}

size_t web_palette_size(void) { return PALETTE_SIZE; }

/* Returns the palette's colours, or NULL when out of memory. The palette is kept, so that nothing flickers,
 * until the look's colours change. */
const Pixel *web_palette_map(GifPalette *gif, const Viewport *viewport, const uint8_t *rgba, int width,
                             int height, uint8_t *indices) {
    _Static_assert(sizeof(Pixel) == 3, "the page reads three bytes for each colour");
    const size_t size = (size_t)width * (size_t)height;
    const Image frame = {width, height, malloc(size * sizeof(Pixel)), NULL};
    if (!frame.pixels) return NULL;
    for (size_t index = 0; index < size; index++)
        memcpy(&frame.pixels[index], &rgba[4 * index], sizeof(Pixel));

    const Swatches swatches = swatches_of(viewport->shot.look);
    if (!gif->palette || memcmp(swatches.colors, gif->swatches.colors, sizeof swatches.colors) != 0) {
        palette_destroy(gif->palette);
        gif->palette = palette_create(&swatches, &frame);
        gif->swatches = swatches;
    }
    if (gif->palette) palette_map(gif->palette, &frame, indices);
    free(frame.pixels);
    return gif->palette ? gif->palette->colors : NULL;
}
