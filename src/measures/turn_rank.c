/* Finds the one turn of a flock's mean heading, and ranks the birds by when each is half-way through it.
 *
 * The paper matches the accelerations of every pair of birds. Where birds turn alike, that gives the same
 * delays as this, which takes no derivative of noisy headings, and a time that grows only as their number. */
#include "measures/turn.h"

#include <math.h>

#include "base/cube_root.h"
#include "base/float_mode.h"
#include "base/sort.h"
#include "measures/structure.h"

enum { MIN_BIRDS = 3, MIN_FRAMES = 5, LONGEST_HARMLESS_GAP = 4, REFINEMENTS = 2 };

#define MIN_SPREAD 0.01 /* of the delays, in frames */
#define MIN_POLARIZATION 0.5
#define MIN_TURN_COSINE 0.93969262078590838 /* 20 degrees */

#define NO_TURN "no collective turn: "

/* The flock's heading before the turn, and its change. */
typedef struct HeadingChange {
    double before[3], change[3];
    int frames;
    int begin, end; /* the frames in which its mean heading is a tenth and nine tenths of the way */
} HeadingChange;

/* Progress through the turn in each frame, from 0 before to 1 after. */
typedef struct TurnProgress {
    double at[KEPT_FRAMES];
    int first, last; /* frames in which it was seen; gaps between them are interpolated */
} TurnProgress;

static double dot3(const double a[3], const double b[3]) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

static int clamp_int(int value, int least, int most) {
    return value < least ? least : value > most ? most : value;
}

static double progress_of(const HeadingChange *heading_change, const double heading[3]) {
    return (dot3(heading, heading_change->change) - dot3(heading_change->before, heading_change->change)) /
           dot3(heading_change->change, heading_change->change);
}

/* The flock's turn */

typedef struct MeanHeadings {
    double at[KEPT_FRAMES][3];
} MeanHeadings;

/* A frame in which no bird moves repeats the one before. */
static void find_mean_headings(const volery_turn *turn, MeanHeadings *means) {
    size_t seen[KEPT_FRAMES] = {0};
    *means = (MeanHeadings){0};
    for (size_t i = 0; i < turn->count; i++) {
        const TurnTrack *track = &turn->tracks[turn->by_id[i]];
        for (int frame = 0; frame < turn->kept; frame++) {
            seen[frame] += is_seen(track->heading[frame]);
            for (int axis = 0; axis < 3; axis++) means->at[frame][axis] += track->heading[frame][axis];
        }
    }
    for (int frame = 0; frame < turn->kept; frame++)
        for (int axis = 0; axis < 3 && (seen[frame] > 0 || frame > 0); axis++)
            means->at[frame][axis] =
                seen[frame] > 0 ? means->at[frame][axis] / (double)seen[frame] : means->at[frame - 1][axis];
}

static void average(const MeanHeadings *means, int first, int count, double mean[3]) {
    mean[0] = mean[1] = mean[2] = 0;
    for (int frame = first; frame < first + count; frame++)
        for (int axis = 0; axis < 3; axis++) mean[axis] += means->at[frame][axis] / count;
}

/* The frames that lie short of this level, which is where a noisy rise passes it. */
static int frames_below(const TurnProgress *progress, double level) {
    int count = 0;
    for (int frame = progress->first; frame <= progress->last; frame++) count += progress->at[frame] < level;
    return progress->first + count;
}

/* The squared change of the mean heading, from the `span` frames before `frame` to those from it on. */
static double squared_rate(const MeanHeadings *means, int frame, int span) {
    double before[3], after[3];
    average(means, frame - span, span, before);
    average(means, frame, span, after);
    for (int axis = 0; axis < 3; axis++) after[axis] -= before[axis];
    return dot3(after, after);
}

/* One whole turn passes half of its peak rate only near its middle. Noise does so anywhere. */
static const char *check_one_whole_turn(const MeanHeadings *means, const HeadingChange *heading_change,
                                        int duration) {
    const int span = clamp_int((duration + 1) / 2, 1, heading_change->frames / 4),
              last = heading_change->frames - span;
    double peak = 0;
    for (int frame = span; frame <= last; frame++) peak = larger(peak, squared_rate(means, frame, span));
    for (int frame = span; frame <= last; frame++)
        if ((frame < heading_change->begin - duration - span ||
             frame > heading_change->end + duration + span) &&
            4 * squared_rate(means, frame, span) > peak)
            return "no single collective turn: the mean heading swings more than once";
    /* The wide span may reach into a turn that begins soon, and the narrow one may show only noise. */
    const int narrow = (span + 3) / 4;
    const double narrow_peak = peak * narrow * narrow / (span * span);
    if (4 * squared_rate(means, span, span) > peak && 4 * squared_rate(means, narrow, narrow) > narrow_peak)
        return "no whole collective turn: the group is already turning in the first frames";
    if (4 * squared_rate(means, last, span) > peak &&
        4 * squared_rate(means, heading_change->frames - narrow, narrow) > narrow_peak)
        return "no whole collective turn: the group is still turning in the last frames";
    return NULL;
}

/* Returns why there is no turn, or NULL. */
static const char *find_heading_change(const volery_turn *turn, HeadingChange *heading_change) {
    if (turn->count < MIN_BIRDS || turn->kept < MIN_FRAMES)
        return NO_TURN "it takes at least 3 animals and 5 frames";
    MeanHeadings means;
    find_mean_headings(turn, &means);
    const int edge = 1 + turn->kept / 32;
    double after[3];
    *heading_change = (HeadingChange){.frames = turn->kept};
    average(&means, 0, edge, heading_change->before);
    average(&means, turn->kept - edge, edge, after);
    const double order_before = sqrt(dot3(heading_change->before, heading_change->before)),
                 order_after = sqrt(dot3(after, after));
    if (smaller(order_before, order_after) < MIN_POLARIZATION)
        return NO_TURN "the polarization is below 0.5 in the first or the last frames";
    if (dot3(heading_change->before, after) > MIN_TURN_COSINE * order_before * order_after)
        return NO_TURN "the mean heading ends within 20 degrees of where it began";
    for (int axis = 0; axis < 3; axis++)
        heading_change->change[axis] = after[axis] - heading_change->before[axis];

    TurnProgress flock = {.last = turn->kept - 1};
    for (int frame = 0; frame < turn->kept; frame++)
        flock.at[frame] = progress_of(heading_change, means.at[frame]);
    heading_change->begin = frames_below(&flock, 0.1);
    heading_change->end = frames_below(&flock, 0.9);
    return check_one_whole_turn(&means, heading_change,
                                frames_below(&flock, 0.75) - frames_below(&flock, 0.25));
}

/* Each bird's turn */

/* False for a bird that was seen in fewer than two frames. */
static bool trace_progress(const TurnTrack *track, const HeadingChange *heading_change,
                           TurnProgress *progress) {
    progress->first = progress->last = -1;
    for (int frame = 0; frame < heading_change->frames; frame++) {
        const float *heading = track->heading[frame];
        if (!is_seen(heading)) continue;
        const double now = progress_of(heading_change, (double[3]){heading[0], heading[1], heading[2]});
        const int last = progress->last;
        for (int gap = last + 1; gap < frame; gap++)
            progress->at[gap] =
                last < 0 ? now
                         : progress->at[last] + (now - progress->at[last]) * (gap - last) / (frame - last);
        progress->at[frame] = now;
        if (last < 0) progress->first = frame;
        progress->last = frame;
    }
    return progress->last > progress->first;
}

/* A bird that was first seen short of half-way had yet to turn, and one last seen past it has turned. */
static double progress_at(const TurnProgress *progress, int frame) {
    if (frame < progress->first && progress->at[progress->first] < 0.5) return 0;
    if (frame > progress->last && progress->at[progress->last] > 0.5) return 1;
    return progress->at[clamp_int(frame, progress->first, progress->last)];
}

static double mean_progress(const TurnProgress *progress, int first, int last) {
    double sum = 0;
    for (int frame = first; frame <= last; frame++) sum += progress_at(progress, frame);
    return sum / (last - first + 1);
}

/* The last frame before the upward step that fits best, by least squares. */
static int best_step(const TurnProgress *progress) {
    const double mean = mean_progress(progress, progress->first, progress->last);
    double shortfall = 0, best = 0;
    int found = progress->first;
    for (int frame = progress->first; frame < progress->last; frame++) {
        shortfall += mean - progress->at[frame];
        const double fit = shortfall / sqrt((double)(frame - progress->first + 1) * (progress->last - frame));
        if (fit > best) best = fit, found = frame;
    }
    return found;
}

/* The frames in which a bird makes the middle half of its turn, from the mean of all, aligned. */
static int typical_duration(const volery_turn *turn, const HeadingChange *heading_change) {
    TurnProgress typical = {.last = KEPT_FRAMES - 1}, own;
    double birds = 0;
    for (size_t i = 0; i < turn->count; i++) {
        if (!trace_progress(&turn->tracks[turn->by_id[i]], heading_change, &own)) continue;
        const int step = best_step(&own);
        if (mean_progress(&own, step + 1, own.last) - mean_progress(&own, own.first, step) < 0.5) continue;
        for (int frame = 0; frame < KEPT_FRAMES; frame++)
            typical.at[frame] += progress_at(&own, step + frame - KEPT_FRAMES / 2);
        birds++;
    }
    const double low = mean_progress(&typical, 0, KEPT_FRAMES / 8),
                 rise = mean_progress(&typical, KEPT_FRAMES - 1 - KEPT_FRAMES / 8, KEPT_FRAMES - 1) - low;
    const int duration =
        frames_below(&typical, low + 0.75 * rise) - frames_below(&typical, low + 0.25 * rise);
    return birds > 0 && duration > 1 ? duration : 1;
}

static int reach_of(int duration) { return (duration + 1) / 2; }

/* Where the moving mean over `reach` frames each way rises through a half, near `frame`; or NaN. */
static double crossing(const TurnProgress *progress, int frame, int reach) {
    while (frame >= progress->first && frame < progress->last) {
        const double here = mean_progress(progress, frame - reach, frame + reach),
                     next = mean_progress(progress, frame + 1 - reach, frame + 1 + reach);
        if (here < 0.5 && next >= 0.5) return frame + (0.5 - here) / (next - here);
        frame += here < 0.5 ? 1 : -1;
    }
    return NAN;
}

/* Leaves `mean` alone if the bird was seen in none of these frames. */
static void own_heading(const TurnTrack *track, int first, int last, double mean[3]) {
    double sum[3] = {0}, seen = 0;
    for (int frame = first; frame <= last; frame++) {
        seen += is_seen(track->heading[frame]);
        for (int axis = 0; axis < 3; axis++) sum[axis] += track->heading[frame][axis];
    }
    for (int axis = 0; axis < 3 && seen > 0; axis++) mean[axis] = sum[axis] / seen;
}

/* From the bird's own headings well before and after `frame`, or the flock's where the window shows none. */
static HeadingChange own_heading_change(const TurnTrack *track, const HeadingChange *flock, int frame,
                                        int duration) {
    HeadingChange own = *flock;
    for (int axis = 0; axis < 3; axis++) own.change[axis] += own.before[axis];
    own_heading(track, 0, frame - 2 * duration, own.before);
    own_heading(track, frame + 1 + 2 * duration, flock->frames - 1, own.change);
    for (int axis = 0; axis < 3; axis++) own.change[axis] -= own.before[axis];
    return own;
}

/* As a leader does who sets off the turn at the start of a long window, whose frames are merged. */
static bool turns_in_first_frame(const TurnTrack *track, const HeadingChange *heading_change,
                                 const TurnProgress *progress) {
    const float *first_heading = track->first_heading;
    return is_seen(first_heading) &&
           progress_of(heading_change, (double[3]){first_heading[0], first_heading[1], first_heading[2]}) <
               0.5 &&
           progress->at[0] >= 0.5 && mean_progress(progress, 0, progress->last / 8) >= 0.75;
}

/* NaN for a bird that makes less than half of the flock's turn. */
static double find_halfway(const TurnTrack *track, const HeadingChange *heading_change, int duration) {
    TurnProgress progress;
    if (!trace_progress(track, heading_change, &progress)) return NAN;
    if (turns_in_first_frame(track, heading_change, &progress)) return 0.5 - smaller(progress.at[0], 1);
    double halfway = best_step(&progress);
    for (int round = 0; round < REFINEMENTS && !isnan(halfway); round++) {
        const HeadingChange own = own_heading_change(track, heading_change, (int)halfway, duration);
        if (2 * dot3(own.change, heading_change->change) <
            dot3(heading_change->change, heading_change->change))
            return NAN;
        trace_progress(track, &own, &progress);
        halfway = crossing(&progress, (int)halfway, reach_of(duration));
    }
    return halfway;
}

/* Whether the bird was seen on both sides of these frames, as far as the window goes, with no long gap. */
static bool is_tracked(const TurnTrack *track, const HeadingChange *heading_change, int first, int last,
                       int longest_gap) {
    first = clamp_int(first, 0, heading_change->frames - 1);
    last = clamp_int(last, 0, heading_change->frames - 1);
    int seen = -1;
    for (int frame = 0; frame < heading_change->frames; frame++) {
        if (!is_seen(track->heading[frame])) continue;
        if (frame > first && (seen < 0 || frame - seen - 1 > longest_gap)) return false;
        if (frame >= last) return true;
        seen = frame;
    }
    return false;
}

static void time_bird(TurnTrack *track, const HeadingChange *heading_change, int duration) {
    const int longest_gap = (int)larger(larger(2 * duration, LONGEST_HARMLESS_GAP),
                                        (heading_change->end - heading_change->begin) / 5.0);
    track->halfway = find_halfway(track, heading_change, duration);
    const bool turned = !isnan(track->halfway);
    const int first = turned ? (int)track->halfway - duration / 2 : heading_change->begin - 1,
              last = turned ? (int)track->halfway + 1 + duration / 2 : heading_change->end;
    track->role = !is_tracked(track, heading_change, first, last, longest_gap) ? ROLE_UNTRACKED
                  : turned                                                     ? ROLE_RANKED
                                                                               : ROLE_NOT_TURNING;
}

/* The ranking */

static uint64_t earliest_first(const void *tracks, uint32_t bird) {
    return (uint64_t)((((const TurnTrack *)tracks)[bird].halfway + 1) * 0x1p48);
}

/* The mean error of a bird's time: the roughness of its progress away from its turn, over its rate in it. */
static double timing_error(const TurnTrack *track, const HeadingChange *heading_change, int duration) {
    TurnProgress progress;
    if (!trace_progress(track, heading_change, &progress)) return 0;
    const int smoothed = 2 * reach_of(duration) + 1,
              block = clamp_int(heading_change->frames / 16, 1, smoothed);
    double sum = 0, count = 0;
    for (int first = progress.first; first + 3 * block <= progress.last + 1; first += block) {
        if (first < track->halfway + duration && first + 3 * block > track->halfway - duration) continue;
        double means[3];
        for (int i = 0; i < 3; i++)
            means[i] = mean_progress(&progress, first + i * block, first + (i + 1) * block - 1);
        sum += fabs(means[0] - 2 * means[1] + means[2]);
        count++;
    }
    return count > 0 ? sum / count * sqrt(block / (6.0 * smoothed)) * 2 * duration : 0;
}

static bool delays_exceed_noise(const volery_turn *turn, size_t ranked, const HeadingChange *heading_change,
                                int duration) {
    double mean = 0, spread = 0, error = 0;
    for (size_t i = 0; i < ranked; i++) mean += turn->tracks[turn->order[i]].halfway / (double)ranked;
    for (size_t i = 0; i < ranked; i++) {
        const TurnTrack *track = &turn->tracks[turn->order[i]];
        spread += fabs(track->halfway - mean);
        error += timing_error(track, heading_change, duration);
    }
    return spread > 2 * error + MIN_SPREAD * (double)ranked;
}

/* Returns why there is no ranking, or NULL. */
static const char *order_birds(volery_turn *turn) {
    HeadingChange heading_change;
    const char *failure_reason = find_heading_change(turn, &heading_change);
    if (failure_reason) return failure_reason;
    const int duration = typical_duration(turn, &heading_change);
    size_t ranked = 0, not_turning = 0;
    for (size_t i = 0; i < turn->count; i++) {
        TurnTrack *track = &turn->tracks[turn->by_id[i]];
        time_bird(track, &heading_change, duration);
        if (track->role == ROLE_RANKED) turn->order[ranked++] = turn->by_id[i];
        not_turning += track->role == ROLE_NOT_TURNING;
    }
    if (ranked <= not_turning) return NO_TURN "most animals do not turn with the mean heading";
    if (ranked < MIN_BIRDS) return NO_TURN "fewer than 3 animals are tracked through one";
    if (!delays_exceed_noise(turn, ranked, &heading_change, duration))
        return "no spreading turn: all turn at once, as far as the noise lets one tell";
    vl_sort_items(turn->order, turn->spare, ranked, earliest_first, turn->tracks);
    turn->ranked = ranked;
    for (size_t i = 0; i < turn->count; i++)
        if (turn->tracks[turn->by_id[i]].role != ROLE_RANKED)
            turn->order[ranked + turn->unranked++] = turn->by_id[i];
    return NULL;
}

size_t volery_turn_rank(volery_turn *turn, double interval, volery_turner *ranked) {
    fenv_t host_mode;
    vl_enter_float_mode(&host_mode);
    turn->ranked = turn->unranked = 0;
    turn->failure_reason = order_birds(turn);
    for (size_t rank = 0; rank < turn->ranked; rank++) {
        const TurnTrack *track = &turn->tracks[turn->order[rank]];
        const double lag = track->halfway - turn->tracks[turn->order[0]].halfway;
        const double volume = (double)(rank + 1) * turn->volume_per_bird;
        ranked[rank] = (volery_turner){.id = track->id,
                                       .delay = lag * (double)turn->stride * interval,
                                       .distance = turn->dimensions == 2 ? sqrt(volume) : cube_root(volume)};
    }
    vl_leave_float_mode(&host_mode);
    return turn->ranked;
}

const char *volery_turn_failure_reason(const volery_turn *turn) { return turn->failure_reason; }

bool volery_turn_unranked_at(const volery_turn *turn, size_t index, uint32_t *id, bool *tracked) {
    if (index >= turn->unranked) return false;
    const TurnTrack *track = &turn->tracks[turn->order[turn->ranked + index]];
    *id = track->id;
    *tracked = track->role == ROLE_NOT_TURNING;
    return true;
}
