/* Encodes and decodes an asset's text: a series of whole numbers, five bits to a character as in source maps.
 * An array is stored as differences, with a run of equal differences stored once. */
#include "scene/asset_codec.h"

#include <math.h>
#include <string.h>

#include "base/compiler.h"

enum {
    CODEC_VERSION = 0,
    MORE = 32,          /* the bit of a character that says that the number goes on */
    MAX_DIGITS = 7,     /* of one number */
    RUN = 0,            /* comes before a count of repeats of the last difference */
    SHORTEST_RUN = 3,   /* a shorter one would save nothing */
    LONGEST_RUN = 1023, /* so that a short text cannot ask for much memory */
    INDEX_LAG = 6       /* a grid's triangles repeat their pattern after two */
};

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

static float from_whole(uint32_t word, uint32_t divisor) {
    float number = 0;
    int32_t whole = 0;
    memcpy(divisor ? (void *)&whole : (void *)&number, &word, sizeof word);
    return divisor ? (float)((double)whole / divisor) : number;
}

/* Without a divisor, a number is stored as its bits. */
static uint32_t to_whole(float number, uint32_t divisor) {
    uint32_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return divisor ? (uint32_t)(int64_t)floor((double)number * divisor + 0.5) : bits;
}

uint32_t vl_common_divisor(const Asset *asset) {
    static const uint32_t usual[] = {1,   2,    4,    10,    16,    64,     100,    255,
                                     256, 1000, 1024, 10000, 65535, 100000, 1000000};
    for (size_t tried = 0; tried < LENGTH(usual); tried++) {
        size_t i = 0;
        while (i < asset->number_count &&
               from_whole(to_whole(asset->numbers[i], usual[tried]), usual[tried]) == asset->numbers[i])
            i++;
        if (i == asset->number_count) return usual[tried];
    }
    return 0;
}

typedef struct Encoder {
    char *text; /* NULL while only the length is wanted */
    size_t length;
    uint32_t last, repeats; /* the last difference, and how often it has come since it was written */
} Encoder;

static void put_number(Encoder *encoder, uint64_t number) {
    do {
        if (encoder->text)
            encoder->text[encoder->length] = alphabet[number % MORE + (number >= MORE ? MORE : 0)];
        encoder->length++;
        number /= MORE;
    } while (number > 0);
}

/* 0, -1, 1, -2 and so on become 1, 2, 3, 4. */
static uint64_t code_of(uint32_t difference) {
    return 1 + (uint64_t)(difference << 1 ^ (0U - (difference >> 31)));
}

static uint32_t difference_of(uint64_t code) {
    return (uint32_t)(code - 1) >> 1 ^ (0U - (uint32_t)((code - 1) & 1));
}

static void end_run(Encoder *encoder) {
    if (encoder->repeats >= SHORTEST_RUN) {
        put_number(encoder, RUN);
        put_number(encoder, encoder->repeats);
        encoder->repeats = 0;
    }
    for (; encoder->repeats > 0; encoder->repeats--) put_number(encoder, code_of(encoder->last));
}

static void put_difference(Encoder *encoder, uint32_t difference) {
    if (difference == encoder->last) {
        if (++encoder->repeats == LONGEST_RUN) end_run(encoder);
        return;
    }
    end_run(encoder);
    put_number(encoder, code_of(encoder->last = difference));
}

static size_t number_stride(const Asset *asset) { return asset->shown.heights ? 1 : 3; }

size_t vl_encode_asset(const Asset *asset, uint32_t divisor, char *text) {
    const volery_asset *shown = &asset->shown;
    Encoder encoder = {0};
    encoder.text = text;
    const size_t header[] = {CODEC_VERSION, shown->kind, shown->heights ? shown->columns : shown->point_count,
                             shown->heights ? shown->rows : shown->triangle_count, divisor};
    for (size_t i = 0; i < LENGTH(header); i++) put_number(&encoder, header[i]);
    for (size_t axis = 0, stride = number_stride(asset); axis < stride; axis++) {
        uint32_t before = 0;
        for (size_t i = axis; i < asset->number_count; i += stride) {
            const uint32_t whole = to_whole(asset->numbers[i], divisor);
            put_difference(&encoder, whole - before);
            before = whole;
        }
    }
    for (size_t i = 0; i < asset->index_count; i++)
        put_difference(&encoder, asset->indices[i] - (i >= INDEX_LAG ? asset->indices[i - INDEX_LAG] : 0));
    end_run(&encoder);
    return encoder.length;
}

static int digit_of(char character) {
    if (character >= 'A' && character <= 'Z') return character - 'A';
    if (character >= 'a' && character <= 'z') return character - 'a' + 26;
    if (character >= '0' && character <= '9') return character - '0' + 52;
    return character == '-' ? 62 : character == '_' ? 63 : -1;
}

static uint64_t take_number(AssetDecoder *decoder, uint64_t most) {
    uint64_t number = 0;
    for (int place = 0; place < MAX_DIGITS && digit_of(*decoder->next) >= 0; place++) {
        const int digit = digit_of(*decoder->next++);
        number |= (uint64_t)(digit % MORE) << 5 * place;
        if (digit < MORE && number <= most) return number;
        if (digit < MORE) break;
    }
    decoder->failed = true;
    return 0;
}

bool vl_decode_asset_counts(AssetDecoder *decoder, volery_asset *counts) {
    (void)take_number(decoder, CODEC_VERSION);
    counts->kind = (volery_asset_kind)take_number(decoder, VOLERY_ASSET_POINTS);
    counts->columns = counts->point_count = (size_t)take_number(decoder, UINT32_MAX);
    counts->rows = counts->triangle_count = (size_t)take_number(decoder, UINT32_MAX);
    const double first = (double)counts->columns, second = (double)counts->rows;
    const double values = counts->kind == VOLERY_ASSET_HEIGHT_MAP ? first * second : 3 * (first + second);
    return !decoder->failed && values <= (double)strlen(decoder->next) * LONGEST_RUN / 3;
}

typedef struct Run {
    uint32_t difference, repeats;
} Run;

static uint32_t take_difference(AssetDecoder *decoder, Run *run) {
    if (run->repeats == 0) {
        const uint64_t code = take_number(decoder, (uint64_t)UINT32_MAX + 1);
        if (code != RUN) return run->difference = difference_of(code);
        run->repeats = (uint32_t)take_number(decoder, LONGEST_RUN);
        decoder->failed |= run->repeats == 0;
    }
    run->repeats--;
    return run->difference;
}

bool vl_decode_asset_arrays(AssetDecoder *decoder, Asset *asset) {
    const uint32_t divisor = (uint32_t)take_number(decoder, UINT32_MAX);
    Run run = {0};
    for (size_t axis = 0, stride = number_stride(asset); axis < stride; axis++) {
        uint32_t whole = 0;
        for (size_t i = axis; i < asset->number_count && !decoder->failed; i += stride) {
            whole += take_difference(decoder, &run);
            asset->numbers[i] = from_whole(whole, divisor);
        }
    }
    for (size_t i = 0; i < asset->index_count && !decoder->failed; i++)
        asset->indices[i] =
            take_difference(decoder, &run) + (i >= INDEX_LAG ? asset->indices[i - INDEX_LAG] : 0);
    return !decoder->failed && run.repeats == 0 && !*decoder->next;
}
