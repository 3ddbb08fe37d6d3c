/* Reads each kind's colour and length from the scene, and tracks the birds by id. */
#include "lib/export/instances.h"

#include "lib/render/camera.h"
#include "lib/render/look.h"

#include <math.h>

/* As in a picture of the whole world: a share of its longest side, or of the spacing where that is less. */
static float default_length(const volery_scene *scene) {
    Space space = space_read(scene);
    double width = space.size[0], height = space.size[1];
    double longest = fmax(fmax(width, height), space.size[2]);
    double spacing = sqrt(width * height / fmax(volery_scene_number(scene, "count"), 1));
    return (float)fmin(longest / 80, spacing / 2);
}

/* A material cannot vary with heading or speed, so those modes use the species' colours. */
static bool read_look(Look *look, const volery_scene *scene, Failure *failure) {
    volery_scene *copy = volery_scene_copy(scene);
    if (!copy) return OUT_OF_MEMORY(failure);
    volery_error error;
    bool ok = volery_scene_number(scene, "look.color_by") == BY_SINGLE ||
              succeeded(volery_scene_set(copy, "look.color_by", "species", &error), &error, failure);
    if (ok) look_read(look, copy);
    volery_scene_destroy(copy);
    return ok;
}

static void escape(const char *name, char *escaped) {
    for (; *name; name++) {
        if (*name == '"' || *name == '\\') *escaped++ = '\\';
        *escaped++ = *name;
    }
    *escaped = '\0';
}

bool instances_read_styles(InstanceSet *instance_set, const volery_scene *scene, Failure *failure) {
    Look look;
    if (!read_look(&look, scene, failure)) return false;
    Kinds kinds = kinds_read(scene);
    instance_set->kinds = kinds.count;
    for (uint32_t kind = 0; kind < kinds.count; kind++) {
        SpeciesStyle *style = &instance_set->styles[kind];
        bool is_predator = kind == kinds.count - 1;
        escape(kinds.name[kind], style->quoted_name);
        style->color = is_predator ? look.predator : look.wheel[kind * LOOK_HUES / LOOK_SPECIES];
        style->length = default_length(scene) * (is_predator ? look.predator_style : look.styles[kind]).size;
    }
    return true;
}

/* The frame's tracks as one flock, since under MPI no world holds them all. */
static bool pose(InstanceSet *instance_set, volery_world *world, Failure *failure) {
    Instance *instances = instance_set->instances.items;
    const size_t count = instance_set->instances.count;
    enum { VELOCITIES, PHASES = 3, ROTATIONS, COLUMNS = ROTATIONS + 4 };
    float *cells = calloc(count + 1, COLUMNS * sizeof *cells);
    uint32_t *ids = calloc(count + 1, sizeof *ids);
    if (!instance_set->instancer) instance_set->instancer = volery_instancer_create(NULL);
    bool ok = (cells && ids && instance_set->instancer) || OUT_OF_MEMORY(failure);
    if (ok) {
        volery_flock flock = {.count = count, .dimensions = volery_boids(world)->dimensions, .id = ids};
        for (size_t i = 0; i < count; i++) ids[i] = instances[i].track.id;
        for (size_t axis = 0; axis < 3; axis++) {
            float *column = cells + (VELOCITIES + axis) * count;
            for (size_t i = 0; i < count; i++) column[i] = instances[i].track.velocity[axis];
            flock.position[axis] = flock.velocity[axis] = column; /* no position is asked for */
        }
        const volery_instances poses = {.rotations = cells + ROTATIONS * count,
                                        .phases = cells + PHASES * count};
        volery_error error;
        ok = succeeded(volery_fill_instances(instance_set->instancer, world, &flock, 1, &poses, &error),
                       &error, failure);
        for (size_t i = 0; i < count; i++) {
            const float *now = poses.rotations + 4 * i;
            float *last = instances[i].rotation, sign = dot(now, last) + now[3] * last[3] < 0 ? -1.0F : 1.0F;
            for (int part = 0; part < 4; part++) last[part] = sign * now[part];
            instances[i].phase = poses.phases[i];
        }
    }
    free(cells);
    free(ids);
    return ok;
}

/* Ids only increase, so the survivors are compacted in place, and new boids are appended. */
bool instances_update(InstanceSet *instance_set, Recording *recording, volery_world *world,
                      Failure *failure) {
    TrackFrame frame;
    if (!track_frame_begin(&frame, recording, world, failure)) return false;
    size_t before = instance_set->instances.count, next = 0;
    instance_set->instances.count = 0;
    const double *origin = volery_boids(world)->origin;
    TrackPoint tracks[TRACK_BATCH];
    for (size_t count = 0; (count = track_frame_next(&frame, tracks)) > 0;) {
        for (const TrackPoint *track = tracks; track < tracks + count; track++) {
            const Instance *instances = instance_set->instances.items;
            while (next < before && instances[next].track.id < track->id) next++;
            Instance instance =
                next < before ? instances[next++] : (Instance){.number = instance_set->appeared++};
            instance.track = *track;
            for (int axis = 0; axis < 3; axis++)
                instance.track.position[axis] = (float)(origin[axis] + track->position[axis]);
            if (!array_append(&instance_set->instances, &instance, sizeof instance))
                return OUT_OF_MEMORY(failure);
        }
    }
    return pose(instance_set, world, failure);
}

void instances_free(InstanceSet *instance_set) {
    free(instance_set->instances.items);
    volery_instancer_destroy(instance_set->instancer);
}
