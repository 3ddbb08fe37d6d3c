/* The worker's side: records every step, so that trails are the same at any frame rate. */
#include "bindings/js/glue/render/picture.h"
#include "lib/render/birds.h"
#include "lib/render/coloring.h"
#include "lib/render/framing.h"
#include "volery/host.h"

#include <math.h>
#include <stdlib.h>

/* Every picture carries its trails, so they have fewer knots than a film's, and the largest flocks none. */
#define KNOT_BUDGET 4e5
#define MAX_TRAILS 250000
#define ASSUMED_SIDE 1200 /* pixels; the worker does not have the canvas's size */

enum { STEPS_BETWEEN_SCENE_READS = 16, RULES = 3 };

typedef struct PictureRecorder {
    Picture picture;
    Framing framing;
    Tint *tints;
    volery_influence *influences;
    size_t tint_capacity, influence_capacity;
    double dt;
    uint64_t next_scene_read;
    float planned_steps;
    size_t planned_count;
    uint32_t sent_mesh_version;
} PictureRecorder;

FOR_PAGE PictureRecorder *web_recorder_create(const volery_world *world);
FOR_PAGE void web_recorder_destroy(PictureRecorder *recorder);
FOR_PAGE void web_recorder_step(PictureRecorder *recorder, volery_world *world);
FOR_PAGE bool web_recorder_update(PictureRecorder *recorder, volery_world *world);
FOR_PAGE void web_picture_parts(PictureRecorder *recorder);
FOR_PAGE bool web_focus_values(const PictureRecorder *recorder, volery_world *world);

static const volery_flock *group_of(const volery_world *world, int group) {
    return group ? volery_predators(world) : volery_boids(world);
}

/* Restarts the trails. */
static void plan_trails(PictureRecorder *recorder, const volery_world *world, float steps) {
    Picture *picture = &recorder->picture;
    const float *size = picture->space.size;
    const double speeds[AGENT_GROUPS] = {picture->look.max_speed,
                                         volery_scene_number(volery_world_scene(world), "predators.speed")};
    recorder->planned_steps = steps;
    recorder->planned_count = volery_boids(world)->count;
    for (int group = 0; group < AGENT_GROUPS; group++) {
        double count = fmax((double)group_of(world, group)->count, 1);
        history_free(&picture->histories[group]);
        picture->histories[group] =
            history_plan(&picture->space, count > MAX_TRAILS ? 0 : steps, speeds[group] * recorder->dt,
                         ASSUMED_SIDE / maxf(size[0], size[1]), KNOT_BUDGET / count);
    }
}

static void read_scene(PictureRecorder *recorder, const volery_world *world) {
    const volery_scene *scene = volery_world_scene(world);
    look_read(&recorder->picture.look, scene);
    recorder->picture.space = space_read(scene);
    recorder->picture.view = view_read(scene);
    recorder->dt = volery_scene_number(scene, "dt");
    recorder->next_scene_read = volery_step_count(world) + STEPS_BETWEEN_SCENE_READS;

    /* With a margin, so that dragging a slider does not restart the trails at every move. */
    float steps = look_trail_steps(&recorder->picture.look);
    size_t count = volery_boids(world)->count, few = (size_t)KNOT_BUDGET / HISTORY_MAX_KNOTS;
    if (recorder->picture.histories[0].stride == 0)
        plan_trails(recorder, world, steps);
    else if (steps > recorder->planned_steps || steps < recorder->planned_steps / 8 ||
             count > 2 * recorder->planned_count + few || recorder->planned_count > 2 * count + few)
        plan_trails(recorder, world, 1.5f * steps);
}

PictureRecorder *web_recorder_create(const volery_world *world) {
    PictureRecorder *recorder = calloc(1, sizeof *recorder);
    if (!recorder) return NULL;
    recorder->picture.reference_count = volery_boids(world)->count;
    read_scene(recorder, world);
    return recorder;
}

void web_recorder_destroy(PictureRecorder *recorder) {
    for (int group = 0; group < AGENT_GROUPS; group++) history_free(&recorder->picture.histories[group]);
    overlay_free(&recorder->picture.overlay);
    free(recorder->tints);
    obstacle_list_free(&recorder->picture.obstacles);
    free(recorder->influences);
    free(recorder);
}

static bool update_tints(PictureRecorder *recorder, volery_world *world) {
    Tint *tints =
        array_reserve(recorder->tints, &recorder->tint_capacity, volery_boids(world)->count, sizeof *tints);
    if (tints) recorder->tints = tints;
    return tints && color_rows(&recorder->picture.look, world, tints);
}

/* Between knots, unless `shown`, a group is recorded only for a follow camera or to pose birds. */
static bool observe(PictureRecorder *recorder, volery_world *world, bool shown) {
    Picture *picture = &recorder->picture;
    uint64_t step = volery_step_count(world);
    for (int group = 0; group < AGENT_GROUPS; group++) {
        TrailHistory *history = &picture->histories[group];
        bool drawn = shown || (history->length > 0 && step % (uint64_t)history->stride == 0);
        bool tinted = drawn && group == 0;
        if (!drawn && !picture->look.has_birds && !(picture->view.follows && group == 0))
            history->step = step;
        else if ((tinted && !update_tints(recorder, world)) ||
                 !history_record(history, group_of(world, group), tinted ? recorder->tints : NULL, step,
                                 NULL))
            return false;
        if (picture->look.has_birds && !birds_follow(history, world, group_of(world, group))) return false;
    }
    if (picture->view.follows)
        framing_follow(&recorder->framing, picture->histories, &picture->space, recorder->dt);
    return true;
}

/* When out of memory, the trails just restart. */
void web_recorder_step(PictureRecorder *recorder, volery_world *world) {
    if (volery_step_count(world) >= recorder->next_scene_read) read_scene(recorder, world);
    (void)observe(recorder, world, false);
}

static bool read_influences(PictureRecorder *recorder, volery_world *world) {
    const size_t count = (size_t)volery_scene_number(volery_world_scene(world), "influences");
    volery_influence *influences =
        array_reserve(recorder->influences, &recorder->influence_capacity, count + 1, sizeof *influences);
    if (!influences) return false;
    for (size_t index = 0; index < count; index++) (void)overlay_influence(world, index, &influences[index]);
    recorder->picture.influences = recorder->influences = influences;
    recorder->picture.influence_count = count;
    return true;
}

/* Brings the picture up to date. Returns false when out of memory. */
bool web_recorder_update(PictureRecorder *recorder, volery_world *world) {
    Picture *picture = &recorder->picture;
    read_scene(recorder, world);
    if (!observe(recorder, world, true)) return false;
    picture->region = picture->view.follows ? framing_region(&recorder->framing, picture->histories)
                                            : space_region(&picture->space);
    return overlay_read(&picture->overlay, &picture->look, world) &&
           obstacle_list_read(&picture->obstacles, world, &picture->look) && read_influences(recorder, world);
}

static void take_part(const void *part, size_t size) {
    take_address(part);
    take_number((double)size);
}

/* Sends the page the address and the size of each part of the block. */
void web_picture_parts(PictureRecorder *recorder) {
    Picture *picture = &recorder->picture;
    const MeshStore *meshes = &picture->obstacles.meshes;
    picture->has_corners = meshes->version != recorder->sent_mesh_version;
    recorder->sent_mesh_version = meshes->version;
    take_part(picture, sizeof *picture);
    for (const TrailHistory *history = picture->histories; history < picture->histories + AGENT_GROUPS;
         history++) {
        take_part(history->birds, history->count * sizeof(Bird));
        take_part(history->knots, history->count * (size_t)history->length * sizeof(Knot));
    }
    take_part(picture->overlay.figures, picture->overlay.count * sizeof(OverlayFigure));
    take_part(picture->obstacles.solids, picture->obstacles.count * sizeof(Solid));
    take_part(picture->influences, picture->influence_count * sizeof(volery_influence));
    if (picture->has_corners) take_part(meshes->corners, meshes->corner_count * sizeof(Corner));
}

static void take_force(const float force[3], Color color) {
    take_number(sqrtf(dot(force, force)));
    take_color(color);
}

/* Sends the page the focus boid's id and neighbours, then the size and colour of each force and of their sum.
 */
bool web_focus_values(const PictureRecorder *recorder, volery_world *world) {
    const Look *look = &recorder->picture.look;
    const volery_explanation *explanation = NULL;
    if (!recorder->picture.overlay.focused ||
        volery_explain(world, look->focus, &explanation, NULL) != VOLERY_OK)
        return false;
    take_number(look->focus);
    take_number((double)explanation->neighbor_count);
    float sum[3] = {0};
    for (int rule = 0; rule < RULES; rule++) {
        take_force(explanation->forces[rule].vector, look->rules[rule]);
        for (int axis = 0; axis < 3; axis++) sum[axis] += explanation->forces[rule].vector[axis];
    }
    take_force(sum, look->ink);
    return true;
}
