/* The layout of a .glb: a node for each bird under one root, a mesh for each kind on the same points, and one
 * animation. The JSON is printed piece by piece, since a tree of it would be larger than the animation. */
#include "lib/export/glb_file.h"

#include "lib/render/bird_mesh.h"

#include <inttypes.h>
#include <math.h>

enum { GL_UNSIGNED_BYTE = 5121, GL_FLOAT = 5126, GL_ARRAY_BUFFER = 34962, GL_ELEMENT_ARRAY_BUFFER = 34963 };
enum {
    POINT_SETS = 1 + MORPH_TARGETS,
    MESH_ACCESSORS = POINT_SETS + 1,
    KEYS_VIEW = 2,
    TRIANGLES_PADDING = (4 - sizeof bird_triangles % 4) % 4
};
enum {
    POINTS_SIZE = POINT_SETS * sizeof bird_points,
    MESH_SIZE = POINTS_SIZE + sizeof bird_triangles + TRIANGLES_PADDING
};
enum { JSON_START = 20, CHUNK_HEADER_SIZE = 8 };

static const char *const channel_names[CHANNELS] = {"translation", "rotation", "scale", "weights"};
static const char morph_names[] =
    "\"wings_up\",\"wings_down\",\"phase\",\"landing\",\"perched\",\"taking_off\"";

typedef struct Glb {
    FILE *stream;
    const InstanceSet *instance_set;
    const AnimatedNode *nodes;
    size_t count;
    uint32_t mesh_of[MAX_KINDS], kind_of[MAX_KINDS], meshes;
    size_t keys_size;
    float points[POINT_SETS][BIRD_POINTS][3]; /* the bird's, and then how far each morph target moves them */
} Glb;

/* The wings are raised, lowered, or folded back along the body. The other targets only carry a number. */
static void make_points(Glb *glb) {
    memcpy(glb->points[0], bird_points, sizeof bird_points);
    for (int point = 0; point < BIRD_POINTS; point++) {
        const float side = bird_points[point][2],
                    span = fmaxf(fabsf(side) - bird_points[BIRD_RIGHT + BIRD_TAIL][2], 0);
        const float inward = copysignf(span, -side);
        const float moves[MORPH_TARGETS][3] = {[MORPH_WINGS_UP] = {0, 0.75F * span, 0.3F * inward},
                                               [MORPH_WINGS_DOWN] = {0, -0.6F * span, 0.2F * inward},
                                               [MORPH_PERCHED] = {-0.45F * span, 0, inward}};
        for (int target = 0; target < MORPH_TARGETS; target++)
            memcpy(glb->points[1 + target][point], moves[target], sizeof moves[target]);
    }
}

static const char *comma(size_t index) { return index > 0 ? "," : ""; }

/* With all its digits, so that a reader in double precision finds the very float. */
static void print_numbers(FILE *stream, const char *name, const float *numbers, size_t count) {
    fprintf(stream, ",\"%s\":[", name);
    for (size_t i = 0; i < count; i++) fprintf(stream, "%s%.17g", comma(i), (double)numbers[i]);
    fputc(']', stream);
}

static void print_nodes(const Glb *glb) {
    fputs(",\"nodes\":[", glb->stream);
    for (size_t bird = 0; bird < glb->count; bird++) {
        const AnimatedNode *node = &glb->nodes[bird];
        const char *species = glb->instance_set->styles[node->kind].quoted_name;
        fprintf(glb->stream,
                "{\"name\":\"%s %" PRIu32 "\",\"extras\":{\"id\":%" PRIu32
                ",\"species\":\"%s\"},\"mesh\":%" PRIu32,
                node->kind == glb->instance_set->kinds - 1 ? PREDATOR_NAME : "boid", node->id, node->id,
                species, glb->mesh_of[node->kind]);
        for (Channel channel = 0; channel < CHANNELS; channel++)
            print_numbers(glb->stream, channel_names[channel], node->keys[channel].values.items,
                          channel_width(channel));
        fputs("},", glb->stream);
    }
    fputs("{\"name\":\"flock\"", glb->stream);
    for (size_t bird = 0; bird < glb->count; bird++)
        fprintf(glb->stream, "%s%zu", bird > 0 ? "," : ",\"children\":[", bird);
    fputs(glb->count > 0 ? "]}]" : "}]", glb->stream);
}

static void print_meshes(const Glb *glb) {
    fputs(",\"meshes\":[", glb->stream);
    for (uint32_t mesh = 0; mesh < glb->meshes; mesh++) {
        fprintf(glb->stream,
                "%s{\"name\":\"%s\",\"extras\":{\"targetNames\":[%s]},\"primitives\":[{\"attributes\":"
                "{\"POSITION\":0},\"indices\":%d,\"material\":%" PRIu32 ",\"targets\":[",
                comma(mesh), glb->instance_set->styles[glb->kind_of[mesh]].quoted_name, morph_names,
                POINT_SETS, mesh);
        for (size_t target = 0; target < MORPH_TARGETS; target++)
            fprintf(glb->stream, "%s{\"POSITION\":%zu}", comma(target), 1 + target);
        fputs("]}]}", glb->stream);
    }
    fputs("],\"materials\":[", glb->stream);
    for (uint32_t mesh = 0; mesh < glb->meshes; mesh++) {
        const SpeciesStyle *style = &glb->instance_set->styles[glb->kind_of[mesh]];
        fprintf(glb->stream,
                "%s{\"name\":\"%s\",\"doubleSided\":true,"
                "\"pbrMetallicRoughness\":{\"metallicFactor\":0,\"roughnessFactor\":0.7",
                comma(mesh), style->quoted_name);
        print_numbers(glb->stream, "baseColorFactor",
                      (float[]){style->color.red, style->color.green, style->color.blue, 1}, 4);
        fputs("}}", glb->stream);
    }
    fputc(']', glb->stream);
}

/* A channel with one key is stored only in its node. The translation always has a sampler, so that a single
 * frame is still an animation. */
static bool is_sampled(const AnimatedNode *node, Channel channel) {
    return channel == TRANSLATION || node->keys[channel].times.count > 1;
}

static void print_animation(const Glb *glb) {
    size_t samplers = 0;
    fputs(",\"animations\":[{\"name\":\"flight\",\"channels\":[", glb->stream);
    for (size_t bird = 0; bird < glb->count; bird++)
        for (Channel channel = 0; channel < CHANNELS; channel++) {
            if (!is_sampled(&glb->nodes[bird], channel)) continue;
            fprintf(glb->stream, "%s{\"sampler\":%zu,\"target\":{\"node\":%zu,\"path\":\"%s\"}}",
                    comma(samplers), samplers, bird, channel_names[channel]);
            samplers++;
        }
    fputs("],\"samplers\":[", glb->stream);
    samplers = 0;
    for (size_t bird = 0; bird < glb->count; bird++)
        for (Channel channel = 0; channel < CHANNELS; channel++) {
            if (!is_sampled(&glb->nodes[bird], channel)) continue;
            size_t input = MESH_ACCESSORS + 2 * samplers;
            fprintf(glb->stream, "%s{\"input\":%zu,\"output\":%zu,\"interpolation\":\"%s\"}", comma(samplers),
                    input, input + 1, channel == SCALE ? "STEP" : "LINEAR");
            samplers++;
        }
    fputs("]}]", glb->stream);
}

static void print_point_accessor(FILE *stream, const float *points, size_t set) {
    float least[3] = {0}, most[3] = {0};
    for (int axis = 0; axis < 3; axis++) {
        least[axis] = most[axis] = points[axis];
        for (int point = 1; point < BIRD_POINTS; point++) {
            least[axis] = minf(least[axis], points[3 * point + axis]);
            most[axis] = maxf(most[axis], points[3 * point + axis]);
        }
    }
    fprintf(stream,
            "{\"bufferView\":0,\"byteOffset\":%zu,\"componentType\":%d,\"type\":\"VEC3\",\"count\":%d",
            set * sizeof bird_points, GL_FLOAT, BIRD_POINTS);
    print_numbers(stream, "min", least, 3);
    print_numbers(stream, "max", most, 3);
    fputs("},", stream);
}

static void print_mesh_accessors(const Glb *glb) {
    for (size_t set = 0; set < POINT_SETS; set++)
        print_point_accessor(glb->stream, (const float *)glb->points[set], set);
    fprintf(glb->stream, "{\"bufferView\":1,\"componentType\":%d,\"type\":\"SCALAR\",\"count\":%d}",
            GL_UNSIGNED_BYTE, 3 * BIRD_TRIANGLES);
}

/* Gives the next floats of the buffer an accessor, whose object is left open. */
static void open_accessor(Glb *glb, size_t count, size_t width) {
    static const char *const types[] = {[1] = "SCALAR", [3] = "VEC3", [4] = "VEC4"};
    fprintf(glb->stream,
            ",{\"bufferView\":%d,\"byteOffset\":%zu,\"componentType\":%d,\"type\":\"%s\",\"count\":%zu",
            KEYS_VIEW, glb->keys_size, GL_FLOAT, types[width], count);
    glb->keys_size += count * width * sizeof(float);
}

static void print_accessors(Glb *glb) {
    fputs(",\"accessors\":[", glb->stream);
    print_mesh_accessors(glb);
    for (const AnimatedNode *node = glb->nodes; node < glb->nodes + glb->count; node++)
        for (Channel channel = 0; channel < CHANNELS; channel++) {
            if (!is_sampled(node, channel)) continue;
            const float *times = node->keys[channel].times.items;
            size_t count = node->keys[channel].times.count;
            open_accessor(glb, count, 1);
            print_numbers(glb->stream, "min", times, 1);
            print_numbers(glb->stream, "max", times + count - 1, 1);
            fputc('}', glb->stream);
            if (channel == WEIGHTS)
                open_accessor(glb, count * MORPH_TARGETS, 1);
            else
                open_accessor(glb, count, channel_width(channel));
            fputc('}', glb->stream);
        }
    fprintf(glb->stream,
            "],\"bufferViews\":[{\"buffer\":0,\"byteLength\":%d,\"byteStride\":12,\"target\":%d},"
            "{\"buffer\":0,\"byteOffset\":%d,\"byteLength\":%zu,\"target\":%d},"
            "{\"buffer\":0,\"byteOffset\":%d,\"byteLength\":%zu}],\"buffers\":[{\"byteLength\":%zu}]",
            POINTS_SIZE, GL_ARRAY_BUFFER, POINTS_SIZE, sizeof bird_triangles, GL_ELEMENT_ARRAY_BUFFER,
            MESH_SIZE, glb->keys_size, MESH_SIZE + glb->keys_size);
}

static void print_json(Glb *glb, uint64_t first_step) {
    fprintf(glb->stream,
            "{\"asset\":{\"version\":\"2.0\",\"generator\":\"Volery\"," GLB_FIRST_STEP "%" PRIu64 "}},"
            "\"scene\":0,\"scenes\":[{\"nodes\":[%zu]}]",
            first_step, glb->count);
    print_nodes(glb);
    /* glTF allows no empty list. */
    if (glb->count > 0) {
        print_meshes(glb);
        print_animation(glb);
        print_accessors(glb);
    }
    fputc('}', glb->stream);
}

/* glTF is little-endian, whatever the machine. */
static void put_words(FILE *stream, const void *words, size_t count) {
    for (size_t first = 0; first < count; first += TRACK_BATCH) {
        size_t batch = count - first < TRACK_BATCH ? count - first : TRACK_BATCH;
        unsigned char bytes[TRACK_BATCH][4];
        for (size_t i = 0; i < batch; i++) {
            uint32_t word = 0;
            memcpy(&word, (const char *)words + 4 * (first + i), 4);
            for (int byte = 0; byte < 4; byte++) bytes[i][byte] = (unsigned char)(word >> 8 * byte);
        }
        fwrite(bytes, 4, batch, stream);
    }
}

static void put_buffer(const Glb *glb) {
    put_words(glb->stream, &(uint32_t){(uint32_t)(MESH_SIZE + glb->keys_size)}, 1);
    fwrite("BIN", 1, 4, glb->stream);
    put_words(glb->stream, glb->points, POINTS_SIZE / sizeof(float));
    fwrite(bird_triangles, 1, sizeof bird_triangles, glb->stream);
    fwrite("\0\0\0", 1, TRIANGLES_PADDING, glb->stream);
    for (const AnimatedNode *node = glb->nodes; node < glb->nodes + glb->count && !ferror(glb->stream);
         node++)
        for (Channel channel = 0; channel < CHANNELS; channel++) {
            if (!is_sampled(node, channel)) continue;
            const Keyframes *keys = &node->keys[channel];
            put_words(glb->stream, keys->times.items, keys->times.count);
            put_words(glb->stream, keys->values.items, keys->values.count * channel_width(channel));
        }
}

static void choose_meshes(Glb *glb) {
    bool seen[MAX_KINDS] = {false};
    for (size_t bird = 0; bird < glb->count; bird++) seen[glb->nodes[bird].kind] = true;
    for (uint32_t kind = 0; kind < MAX_KINDS; kind++) {
        if (!seen[kind]) continue;
        glb->mesh_of[kind] = glb->meshes;
        glb->kind_of[glb->meshes++] = kind;
    }
}

bool glb_write(Output *output, const InstanceSet *instance_set, const AnimatedNode *nodes, size_t count,
               uint64_t first_step, Failure *failure) {
    Glb glb = {.stream = output_stream(output), .instance_set = instance_set, .nodes = nodes, .count = count};
    choose_meshes(&glb);
    make_points(&glb);
    if (!output_seek(output, JSON_START, failure)) return false;
    print_json(&glb, first_step);
    size_t size = (size_t)ftell(glb.stream);
    for (; size % 4 != 0; size++) fputc(' ', glb.stream);
    uint32_t json_size = (uint32_t)(size - JSON_START);
    if (count > 0) {
        put_buffer(&glb);
        size += CHUNK_HEADER_SIZE + MESH_SIZE + glb.keys_size;
    }
    if (!output_seek(output, 0, failure)) return false;
    fputs("glTF", glb.stream);
    put_words(glb.stream, (uint32_t[]){2, (uint32_t)size, json_size}, 3);
    fputs("JSON", glb.stream);
    return true;
}
