/* Tracks as USD text: one PointInstancer, with a prototype for each kind and a time sample for each frame.
 *
 * All samples of an attribute must be contiguous, so each attribute is buffered in its own temporary file. */
#include "lib/export/instances.h"
#include "lib/render/bird_mesh.h"
#include "lib/text/decimal.h"

#include <inttypes.h>
#include <math.h>

typedef enum Attribute {
    POSITIONS,
    VELOCITIES,
    ORIENTATIONS,
    IDS,
    PROTOTYPES,
    PHASES,
    BEHAVIORS,
    ATTRIBUTES
} Attribute;

static const char *const declarations[ATTRIBUTES] = {
    "point3f[] positions", "vector3f[] velocities",  "quath[] orientations",   "int64[] ids",
    "int[] protoIndices",  "float[] primvars:phase", "int[] primvars:behavior"};

enum { LONGEST_VALUE = 5 * DECIMAL_CAPACITY };

#define FIRST_STEP "uint64 firstStep = "

typedef struct Usda {
    InstanceSet instance_set;
    Output *samples[ATTRIBUTES]; /* the first is the recording's own */
    uint64_t sizes[ATTRIBUTES];
    double time_per_second; /* the world's time that passes in a second of the animation */
} Usda;

static char *put_tuple(char *text, const float *numbers, int count) {
    for (int i = 0; i < count; i++) {
        *text++ = i == 0 ? '(' : ',';
        text = decimal_from_float(text, numbers[i]);
    }
    *text++ = ')';
    *text = '\0';
    return text;
}

/* The header has a fixed length, and is rewritten once the last frame is known. */
static void print_header(const Recording *recording, uint64_t last_frame) {
    char fps[DECIMAL_CAPACITY];
    decimal_from_double(fps, recording->schedule.fps);
    fprintf(output_stream(recording->output),
            "#usda 1.0\n(\n    defaultPrim = \"Flock\"\n    upAxis = \"Y\"\n    metersPerUnit = 1\n"
            "    framesPerSecond = %s\n    timeCodesPerSecond = %s\n"
            "    startTimeCode = 0\n    endTimeCode = %-20" PRIu64 "\n"
            "    customLayerData = {\n        " FIRST_STEP "%" PRIu64 "\n    }\n)\n\n",
            fps, fps, last_frame, recording->schedule.first_step);
}

static void print_bird(FILE *stream) {
    fputs("class Xform \"Bird\"\n{\n    def Mesh \"Body\"\n    {\n        uniform bool doubleSided = 1\n"
          "        uniform token subdivisionScheme = \"none\"\n        point3f[] points = [",
          stream);
    for (int point = 0; point < BIRD_POINTS; point++) {
        char text[LONGEST_VALUE];
        put_tuple(text, bird_points[point], 3);
        fprintf(stream, "%s%s", point ? "," : "", text);
    }
    fputs("]\n        int[] faceVertexCounts = [", stream);
    for (int face = 0; face < BIRD_TRIANGLES; face++) fputs(face ? ",3" : "3", stream);
    fputs("]\n        int[] faceVertexIndices = [", stream);
    for (int corner = 0; corner < 3 * BIRD_TRIANGLES; corner++)
        fprintf(stream, "%s%d", corner ? "," : "", bird_triangles[corner / 3][corner % 3]);
    fputs("]\n    }\n}\n\n", stream);
}

typedef struct PrimName {
    char text[DECIMAL_CAPACITY];
} PrimName;

static PrimName prototype_name(const InstanceSet *instance_set, uint32_t kind) {
    PrimName name = {"Predator"};
    if (kind < instance_set->kinds - 1) snprintf(name.text, sizeof name.text, "Species%" PRIu32, kind);
    return name;
}

static void print_prototypes(FILE *stream, const InstanceSet *instance_set) {
    fputs("    rel prototypes = [", stream);
    for (uint32_t kind = 0; kind < instance_set->kinds; kind++)
        fprintf(stream, "%s</Flock/Prototypes/%s>", kind ? ", " : "",
                prototype_name(instance_set, kind).text);
    fputs("]\n    def Scope \"Prototypes\"\n    {\n", stream);
    for (uint32_t kind = 0; kind < instance_set->kinds; kind++) {
        const SpeciesStyle *style = &instance_set->styles[kind];
        char color[LONGEST_VALUE], scale[LONGEST_VALUE];
        put_tuple(color, (float[]){style->color.red, style->color.green, style->color.blue}, 3);
        put_tuple(scale, (float[]){style->length, style->length, style->length}, 3);
        fprintf(stream,
                "        def Xform \"%s\" (inherits = </Bird>)\n        {\n"
                "            custom string species = \"%s\"\n"
                "            color3f[] primvars:displayColor = [%s]\n"
                "            float3 xformOp:scale = %s\n"
                "            uniform token[] xformOpOrder = [\"xformOp:scale\"]\n        }\n",
                prototype_name(instance_set, kind).text, style->quoted_name, color, scale);
    }
    fputs("    }\n", stream);
}

static bool write_text(Usda *usda, Attribute attribute, const char *text, size_t length, Failure *failure) {
    usda->sizes[attribute] += length;
    return output_write(usda->samples[attribute], text, length, failure);
}

static bool begin(Recording *recording, const volery_world *world, Failure *failure) {
    Usda *usda = recording->state = calloc(1, sizeof *usda);
    if (!usda) return OUT_OF_MEMORY(failure);
    if (!instances_read_styles(&usda->instance_set, volery_world_scene(world), failure)) return false;
    FILE *stream = output_stream(recording->output);
    print_header(recording, 0);
    print_bird(stream);
    fputs("def PointInstancer \"Flock\"\n{\n", stream);
    print_prototypes(stream, &usda->instance_set);
    fprintf(stream, "    %s (interpolation = \"vertex\")\n    %s (interpolation = \"vertex\")\n",
            declarations[PHASES], declarations[BEHAVIORS]);
    for (Attribute attribute = 0; attribute < ATTRIBUTES; attribute++) {
        usda->samples[attribute] =
            attribute == 0 ? recording->output : output_open_another(recording->output, failure);
        char text[LONGEST_VALUE];
        int length = snprintf(text, sizeof text, "    %s.timeSamples = {\n", declarations[attribute]);
        if (!usda->samples[attribute] || !write_text(usda, attribute, text, (size_t)length, failure))
            return false;
    }
    return true;
}

static char *put_value(char *text, const Usda *usda, Attribute attribute, const Instance *instance) {
    float numbers[4];
    switch (attribute) {
    case POSITIONS: return put_tuple(text, instance->track.position, 3);
    case VELOCITIES:
        for (int axis = 0; axis < 3; axis++)
            numbers[axis] = (float)(instance->track.velocity[axis] * usda->time_per_second);
        return put_tuple(text, numbers, 3);
    case ORIENTATIONS:
        /* The real part comes first, and four places are all that half precision keeps. */
        for (int part = 0; part < 4; part++)
            numbers[part] = roundf(instance->rotation[(part + 3) % 4] * 1e4F) / 1e4F;
        return put_tuple(text, numbers, 4);
    case IDS: return decimal_from_whole(text, instance->track.id);
    case PHASES: return decimal_from_float(text, floorf(instance->phase * 1e3F) / 1e3F);
    case BEHAVIORS: return decimal_from_whole(text, instance->track.behavior);
    default: return decimal_from_whole(text, instance->track.kind);
    }
}

static bool write_sample(Usda *usda, Attribute attribute, uint64_t frame, Failure *failure) {
    const Instance *instances = usda->instance_set.instances.items;
    char text[(TRACK_BATCH + 1) * LONGEST_VALUE];
    char *end = text + snprintf(text, LONGEST_VALUE, "        %" PRIu64 ": [", frame);
    for (size_t i = 0; i < usda->instance_set.instances.count; i++) {
        if (i > 0) *end++ = ',';
        end = put_value(end, usda, attribute, &instances[i]);
        if ((i + 1) % TRACK_BATCH != 0) continue;
        if (!write_text(usda, attribute, text, (size_t)(end - text), failure)) return false;
        end = text;
    }
    end += snprintf(end, LONGEST_VALUE, "],\n");
    return write_text(usda, attribute, text, (size_t)(end - text), failure);
}

/* Between samples USD moves a point by its velocity, so one that wraps makes no streak. */
static bool add(Recording *recording, volery_world *world, Failure *failure) {
    Usda *usda = recording->state;
    usda->time_per_second = volery_scene_number(volery_world_scene(world), "dt") *
                            (double)recording->schedule.every * recording->schedule.fps;
    if (!instances_update(&usda->instance_set, recording, world, failure)) return false;
    for (Attribute attribute = 0; attribute < ATTRIBUTES; attribute++)
        if (!write_sample(usda, attribute, recording->records, failure)) return false;
    return true;
}

static bool finish(Recording *recording, Failure *failure) {
    Usda *usda = recording->state;
    Output *output = recording->output;
    for (Attribute attribute = 1; attribute < ATTRIBUTES; attribute++) {
        fputs("    }\n", output_stream(output));
        if (!output_seek(usda->samples[attribute], 0, failure) ||
            !output_copy(output, output_stream(usda->samples[attribute]), usda->sizes[attribute], failure))
            return false;
        output_close(usda->samples[attribute]);
        usda->samples[attribute] = NULL;
    }
    fputs("    }\n}\n", output_stream(output));
    if (!output_seek(output, 0, failure)) return false;
    print_header(recording, recording->records - 1);
    return true;
}

static void release(void *state) {
    Usda *usda = state;
    for (Attribute attribute = 1; attribute < ATTRIBUTES; attribute++) output_close(usda->samples[attribute]);
    instances_free(&usda->instance_set);
    free(usda);
}

const RecordingFormat usda_tracks = {.ending = ".usda",
                                     .contents = CONTENTS_USDA_TRACKS,
                                     .first_step_label = FIRST_STEP,
                                     .animated = true,
                                     .rewinds = true,
                                     .begin = begin,
                                     .add = add,
                                     .finish = finish,
                                     .release = release};
