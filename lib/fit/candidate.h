/* A model that is to be fitted: its scene in the recording's units and arena, and its free parameters. */
#ifndef VOLERY_FIT_CANDIDATE_H
#define VOLERY_FIT_CANDIDATE_H

#include "lib/fit/recording.h"

/* The tracking noise is one more. */
enum { MAX_FREE_KEYS = 12, MAX_FREE = MAX_FREE_KEYS + 1 };

typedef struct FreeParameter {
    char key[KEY_CAPACITY];
    const char *unit; /* as the parameter table spells it */
    double low, high;
    bool whole, logarithmic;
} FreeParameter;

/* What the user asked of every candidate. */
typedef struct FitRequest {
    const AnalysisSetting *settings; /* --set, in the recording's units */
    size_t setting_count;
    const char *const *free; /* --free */
    size_t free_count;
    const char *walls; /* --walls, or NULL */
    double noise;      /* --noise; negative to fit it */
    size_t flights;    /* --flights; 0 chooses by the recording's size */
} FitRequest;

typedef struct Candidate {
    char name[KEY_CAPACITY]; /* the model's, with a number if several share it */
    volery_scene *scene;
    Staging staging;
    double length_factor, time_factor; /* from the scene's units to the recording's; 0 if they were alike */
    FreeParameter free[MAX_FREE];      /* the keys, and then the tracking noise if that is fitted */
    size_t free_count, key_count;
    double noise; /* where it is not fitted */
} Candidate;

/* Takes ownership of the scene. The first candidate chooses the recording's walls. Destroy the candidate's
 * scene afterwards, even on failure. */
bool candidate_stage(Candidate *candidate, volery_scene *scene, FitRecording *recording, bool first,
                     const FitRequest *request, Failure *failure);

/* Frees those keys of --free that the model has, and marks them in `used`. If it has none, it frees the
 * model's usual ones. */
bool candidate_choose_free(Candidate *candidate, const FitRecording *recording, const FitRequest *request,
                           bool *used, Failure *failure);

/* Reads KEY=LOW:HIGH. Without a range, `low` and `high` are NaN. */
bool free_parameter_read(FreeParameter *parameter, const char *text, Failure *failure);

/* The value at a place in the range, from 0 to 1, to seven digits of the range's width. */
double free_parameter_value(const FreeParameter *parameter, double place);

/* Sets the free keys of a copy of the candidate's scene, and checks it. */
bool candidate_assign(const Candidate *candidate, const double *places, volery_scene *scene,
                      Failure *failure);

/* The world of such a scene, at the start of the recording. Destroy it afterwards, even on failure. */
bool candidate_create_world(const Candidate *candidate, const FitRecording *recording,
                            const volery_scene *scene, volery_world **world, Failure *failure);

double candidate_noise(const Candidate *candidate, const double *places);

#endif
