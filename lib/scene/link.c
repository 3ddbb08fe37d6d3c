/* Encodes and decodes the scene in a link: raw deflate, and then base64url. */
#include "lib/scene/link.h"

#include "lib/scene/builtin_scenes.h"
#include "lib/scene/scene_json.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ZLIB_CONST
#include <zlib.h>

#define MAX_STEPS 1000000000000000
enum { RAW_DEFLATE = -MAX_WBITS, INITIAL_CAPACITY = 1 << 16 };
enum { ACTION_SLOTS = 8, MAX_DECIMALS = 12, MAX_VARINT_BYTES = 7 }; /* of the strokes */

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

/* The value after `name`, which ends in "=". It runs to the next "&". NULL if the link has none. */
static const char *find_field(const char *text, const char *name) {
    for (const char *field = strchr(text, '#'); field; field = strchr(field, '&')) {
        field += strncmp(field, "&amp;", 5) == 0 ? 5 : 1; /* as copied from a page's source */
        if (strncmp(field, name, strlen(name)) == 0) return field + strlen(name);
    }
    return NULL;
}

/* A link that ends a sentence is often copied with the punctuation, which is not part of its last field. */
static size_t field_length(const char *value) {
    size_t length = strcspn(value, "&");
    if (value[length] == '&') return length;
    while (length > 0 && strchr(".,;:!?)", value[length - 1])) length--;
    return length;
}

bool looks_like_link(const char *text) { return strstr(text, "://") || find_field(text, "scene="); }

static bool refuse_corrupt(Failure *failure) {
    return REFUSE(failure, "the link is cut short or damaged; copy all of it, and put it in quotes");
}

static bool read_step(Link *link, const char *value, Failure *failure) {
    if (!value) return true;
    size_t length = field_length(value);
    link->step = strtoll(value, NULL, 10);
    return (length > 0 && strspn(value, "0123456789") == length && link->step <= MAX_STEPS) ||
           REFUSE(failure, "the link's step must be a whole number from 0 to 1e15, not \"%.*s\"",
                  length < 30 ? (int)length : 30, value);
}

static size_t base64_decode(const char *base64, size_t length, unsigned char *bytes) {
    size_t size = 0;
    for (size_t i = 0, bits = 0, accumulator = 0; i < length; i++) {
        accumulator = accumulator << 6 | (size_t)(strchr(alphabet, base64[i]) - alphabet);
        bits += 6;
        if (bits < 8) continue;
        bits -= 8;
        bytes[size++] = (unsigned char)(accumulator >> bits);
    }
    return size;
}

/* The result ends with an added zero byte. The caller frees it, even after a failure. */
static bool inflate_all(char **result, z_stream *stream, Failure *failure) {
    for (size_t capacity = INITIAL_CAPACITY;;
         capacity = capacity * 2 > LARGEST_SCENE_FILE ? LARGEST_SCENE_FILE + 1 : capacity * 2) {
        char *bytes = realloc(*result, capacity + 1);
        if (!bytes) return OUT_OF_MEMORY(failure);
        *result = bytes;
        stream->next_out = (unsigned char *)bytes + stream->total_out;
        stream->avail_out = (uInt)(capacity - stream->total_out);
        int status = inflate(stream, Z_NO_FLUSH);
        bytes[stream->total_out] = '\0';
        if (stream->total_out > LARGEST_SCENE_FILE)
            return REFUSE(failure, "the link: a scene may have at most %d MiB", LARGEST_SCENE_FILE >> 20);
        if (status == Z_MEM_ERROR) return OUT_OF_MEMORY(failure);
        if (status == Z_STREAM_END && stream->avail_in == 0) return true;
        if (status != Z_OK || stream->avail_out > 0) return refuse_corrupt(failure);
    }
}

static bool unpack(const char *base64, char **result, size_t *size, Failure *failure) {
    size_t length = field_length(base64);
    while (length > 0 && base64[length - 1] == '=') length--;
    if (strspn(base64, alphabet) != length) return refuse_corrupt(failure);
    unsigned char *bytes = malloc(length + 1);
    if (!bytes) return OUT_OF_MEMORY(failure);
    z_stream stream = {.next_in = bytes, .avail_in = (uInt)base64_decode(base64, length, bytes)};
    bool ok = inflateInit2(&stream, RAW_DEFLATE) == Z_OK ? inflate_all(result, &stream, failure)
                                                         : OUT_OF_MEMORY(failure);
    *size = stream.total_out;
    inflateEnd(&stream);
    free(bytes);
    return ok;
}

bool link_read(Link *link, const char *text, Failure *failure) {
    *link = (Link){.text = text, .step = LINK_HAS_NO_STEP};
    const char *scene = find_field(text, "scene=");
    if (!scene) return REFUSE(failure, "the link has no \"#scene=\"; make one with the explorer's Copy link");
    if (!read_step(link, find_field(text, "step="), failure)) return false;
    size_t length = field_length(scene);
    if (strspn(scene, "abcdefghijklmnopqrstuvwxyz0123456789-") < length)
        return unpack(scene, &link->json, &length, failure) &&
               (strlen(link->json) == length || refuse_corrupt(failure));
    link->name = calloc(length + 1, 1);
    if (!link->name) return OUT_OF_MEMORY(failure);
    memcpy(link->name, scene, length);
    return builtin_scene_json(link->name) ||
           REFUSE(failure, "the link is cut short, or there is no scene called \"%.60s\"", link->name);
}

void link_free(Link *link) {
    free(link->name);
    free(link->json);
    link->name = link->json = NULL;
}

typedef struct ByteReader {
    const unsigned char *next, *end;
} ByteReader;

/* Seven bits in each byte, lowest first; the top bit says that more follow. */
static bool read_varint(ByteReader *reader, uint64_t *number) {
    *number = 0;
    for (int place = 0; place < MAX_VARINT_BYTES && reader->next < reader->end; place++) {
        *number |= (uint64_t)(*reader->next & 127) << 7 * place;
        if (*reader->next++ < 128) return true;
    }
    return false;
}

static bool set_command_field(volery_scene *scene, size_t index, const char *field, const char *text,
                              double number) {
    char key[48];
    (void)snprintf(key, sizeof key, "timeline.%lu.%s", (unsigned long)index, field);
    return (text ? volery_scene_set(scene, key, text, NULL)
                 : volery_scene_set_number(scene, key, number, NULL)) == VOLERY_OK;
}

static bool add_strokes(ByteReader reader, volery_scene *scene) {
    static const char *const actions[ACTION_SLOTS] = {"scare", "attract", "add_obstacle", "remove_obstacles",
                                                      "erase_boids"};
    static const char *const axis_names[] = {"x", "y", "z"};
    if (reader.end - reader.next < 2) return false;
    const int decimals = *reader.next++, axes = *reader.next++;
    if (decimals > MAX_DECIMALS || axes < 2 || axes > 3) return false;
    double scale = 1, step = 0, point[3] = {0};
    for (int decimal = 0; decimal < decimals; decimal++) scale *= 10;
    for (size_t index = (size_t)volery_scene_number(scene, "timeline"); reader.next < reader.end; index++) {
        uint64_t head = 0, change = 0;
        if (!read_varint(&reader, &head) || !actions[head % ACTION_SLOTS]) return false;
        const uint64_t steps = head / ACTION_SLOTS;
        step += (double)steps;
        if (!set_command_field(scene, index, "step", NULL, step) ||
            !set_command_field(scene, index, "action", actions[head % ACTION_SLOTS], 0))
            return false;
        for (int axis = 0; axis < axes; axis++) {
            if (!read_varint(&reader, &change)) return false;
            point[axis] += change & 1 ? -(double)(change + 1) / 2 : (double)change / 2;
            if (!set_command_field(scene, index, axis_names[axis], NULL, point[axis] / scale)) return false;
        }
    }
    return true;
}

bool link_has_strokes(const Link *link) { return link->text && find_field(link->text, "strokes="); }

bool link_is_paused(const Link *link) {
    const char *rest = link->text ? find_field(link->text, "paused") : NULL;
    return rest && (field_length(rest) == 0 || rest[0] == '=');
}

bool link_add_strokes(const Link *link, volery_scene *scene, Failure *failure) {
    const char *field = find_field(link->text, "strokes=");
    if (!field) return true;
    char *bytes = NULL;
    size_t size = 0;
    bool ok = unpack(field, &bytes, &size, failure);
    const unsigned char *first = (const unsigned char *)bytes;
    ok = ok && (add_strokes((ByteReader){first, first + size}, scene) || refuse_corrupt(failure));
    free(bytes);
    return ok;
}

static char *base64_encode(const unsigned char *bytes, size_t size) {
    size_t length = (size * 8 + 5) / 6;
    char *base64 = calloc(length + 1, 1);
    for (size_t i = 0; base64 && i < length; i++) {
        size_t first = i * 6 / 8;
        unsigned pair = (unsigned)bytes[first] << 8 | (first + 1 < size ? bytes[first + 1] : 0U);
        base64[i] = alphabet[pair >> (10 - i * 6 % 8) & 63];
    }
    return base64;
}

char *link_pack(const char *json) {
    z_stream stream = {.next_in = (const unsigned char *)json, .avail_in = (uInt)strlen(json)};
    if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, RAW_DEFLATE, MAX_MEM_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        return NULL;
    stream.avail_out = (uInt)deflateBound(&stream, stream.avail_in);
    unsigned char *bytes = stream.next_out = malloc(stream.avail_out);
    char *base64 =
        bytes && deflate(&stream, Z_FINISH) == Z_STREAM_END ? base64_encode(bytes, stream.total_out) : NULL;
    deflateEnd(&stream);
    free(bytes);
    return base64;
}
