/* Reads a PNG as a height map, or as the set of its dark pixels. Samples are taken as they are stored, with
 * no gamma, since a height map's are data. */
#include "lib/import/asset_readers.h"

#include <png.h>
#include <stdlib.h>

enum { WHITE = 65535 };

typedef struct Picture {
    size_t width, height, channels;
    unsigned char *samples; /* two bytes each, the high one first */
} Picture;

static void on_error(png_structp png, png_const_charp message) {
    failure_set(png_get_error_ptr(png), FAILURE_BAD_INPUT,
                "the picture is cut short or damaged (%s); copy or save it again", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message) { (void)png, (void)message; }

static bool decode(png_structp png, png_infop info, Picture *picture, Failure *failure) {
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_read_info(png, info);
    picture->width = png_get_image_width(png, info);
    picture->height = png_get_image_height(png, info);
    if ((double)picture->width * (double)picture->height > VOLERY_MAX_ASSET_POINTS)
        return REFUSE(failure, "a picture may have at most %d pixels, not %zu x %zu; scale it down",
                      VOLERY_MAX_ASSET_POINTS, picture->width, picture->height);
    png_set_expand_16(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    picture->channels = png_get_channels(png, info);
    const size_t row_size = png_get_rowbytes(png, info);
    picture->samples = calloc(picture->height, row_size);
    if (!picture->samples) return OUT_OF_MEMORY(failure);
    for (int pass = 0; pass < passes; pass++)
        for (size_t row = 0; row < picture->height; row++)
            png_read_row(png, picture->samples + row * row_size, NULL);
    png_read_end(png, NULL);
    return true;
}

static bool try_decode(png_structp png, png_infop info, Picture *picture, Failure *failure) {
    if (setjmp(png_jmpbuf(png))) return false;
    return decode(png, info, picture, failure);
}

static bool read_picture(FILE *stream, Picture *picture, Failure *failure) {
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, failure, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    if (info) png_init_io(png, stream);
    const bool ok = info ? try_decode(png, info, picture, failure) : OUT_OF_MEMORY(failure);
    png_destroy_read_struct(&png, &info, NULL);
    return ok;
}

static uint32_t sample(const Picture *picture, size_t pixel, size_t channel) {
    const unsigned char *bytes = picture->samples + 2 * (pixel * picture->channels + channel);
    return (uint32_t)bytes[0] << 8 | bytes[1];
}

/* The luma of Rec. 709, in whole numbers so that a grey stays exact. */
static uint32_t brightness(const Picture *picture, size_t pixel) {
    if (picture->channels < 3) return sample(picture, pixel, 0);
    return (2126 * sample(picture, pixel, 0) + 7152 * sample(picture, pixel, 1) +
            722 * sample(picture, pixel, 2)) /
           10000;
}

/* As it looks on white paper. */
static bool is_dark(const Picture *picture, size_t pixel) {
    const uint64_t opacity = picture->channels % 2 ? WHITE : sample(picture, pixel, picture->channels - 1);
    return 2 * opacity * (WHITE - brightness(picture, pixel)) > (uint64_t)WHITE * WHITE;
}

static bool heights_of(const Picture *picture, volery_asset *asset, Failure *failure) {
    const size_t pixels = picture->width * picture->height;
    float *heights = calloc(pixels + 1, sizeof *heights);
    if (!heights) return OUT_OF_MEMORY(failure);
    for (size_t pixel = 0; pixel < pixels; pixel++)
        heights[pixel] = (float)(brightness(picture, pixel) / (double)WHITE);
    *asset = (volery_asset){.kind = VOLERY_ASSET_HEIGHT_MAP,
                            .heights = heights,
                            .columns = picture->width,
                            .rows = picture->height};
    return true;
}

static bool dark_pixels_of(const Picture *picture, volery_asset *asset, Failure *failure) {
    size_t count = 0;
    for (size_t pixel = 0; pixel < picture->width * picture->height; pixel++)
        count += is_dark(picture, pixel);
    if (count == 0)
        return REFUSE(failure,
                      "the picture has no dark pixels; draw the shape in black, on white or on nothing");
    float *point = calloc(count, 3 * sizeof *point);
    if (!point) return OUT_OF_MEMORY(failure);
    *asset = (volery_asset){.kind = VOLERY_ASSET_POINTS, .points = point, .point_count = count};
    for (size_t row = 0; row < picture->height; row++)
        for (size_t column = 0; column < picture->width; column++) {
            if (!is_dark(picture, row * picture->width + column)) continue;
            point[0] = (float)((double)column - (double)(picture->width - 1) / 2);
            point[1] = (float)((double)(picture->height - 1) / 2 - (double)row);
            point += 3;
        }
    return true;
}

bool read_height_map(FILE *stream, volery_asset *asset, Failure *failure) {
    Picture picture = {0};
    const bool ok = read_picture(stream, &picture, failure) && heights_of(&picture, asset, failure);
    free(picture.samples);
    return ok;
}

bool read_dark_pixels(FILE *stream, volery_asset *asset, Failure *failure) {
    Picture picture = {0};
    const bool ok = read_picture(stream, &picture, failure) && dark_pixels_of(&picture, asset, failure);
    free(picture.samples);
    return ok;
}
