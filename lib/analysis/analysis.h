/* Measures tracked animals with the core's own code, frame by frame. It never prints or exits. */
#ifndef VOLERY_ANALYSIS_ANALYSIS_H
#define VOLERY_ANALYSIS_ANALYSIS_H

#include "lib/analysis/animal_samples.h"
#include "lib/analysis/animal_table.h"
#include "lib/analysis/motion.h"
#include "lib/export/measures.h"
#include "lib/os/array.h"
#include "lib/statistics/motion_statistics.h"

typedef struct AnalysisSetting {
    const char *key, *value;
} AnalysisSetting;

/* All zeros is the default. */
typedef struct AnalysisOptions {
    ReadOptions reading;
    MotionOptions motion;

    /* --scene: its radii, view, species and torus, as its timeline changes them. */
    const volery_scene *scene;

    /* --set: without a scene, only vision.radius, vision.angle, groups.link, groups.min_size and
     * collisions.radius. A measure whose radius was not given is NaN. */
    const AnalysisSetting *settings;
    size_t setting_count;

    /* --walls, as choose_walls takes them. Without that text they are `walls`, or else the scene's. */
    const char *walls_text;
    Walls walls;

    OptionalMeasures request;                 /* --measure */
    bool correlation, anisotropy, turn_delay; /* keep these curves */
    bool animals;                             /* make the table of animals */
    bool patterns;                            /* sample single animals, as a report needs */
    int threads;

    /* Called before each frame. Returning false stops the analysis with a failure. May be NULL. */
    bool (*progress)(void *user, size_t done, size_t total);
    void *user;
} AnalysisOptions;

enum { MAX_COLUMNS = 32, FRAME_COLUMN = 0, TIME_COLUMN, COUNT_COLUMN, FIRST_MEASURE_COLUMN };

/* A value for each frame that was used; NaN where it is undefined. */
typedef struct AnalysisColumn {
    const char *key;                 /* "frame", "time", "count", and then the measures */
    const volery_parameter *measure; /* NULL for those three; `state` holds the index of its choice */
    const char *missing_setting;     /* if not NULL, all values are NaN because this key was not given */
    double *values;
} AnalysisColumn;

typedef struct CurvePoint {
    double frame, x, y;
} CurvePoint;

typedef enum TurnStatus { TURN_UNTRACKED, TURN_NOT_TURNING, TURN_RANKED, TURN_PREDATOR } TurnStatus;

typedef struct Analysis {
    char *name;
    Motion motion;
    size_t frames_used;
    uint64_t frames_skipped; /* for too few animals, or for none at all */
    FrameCounts rows;        /* over the frames that were used; predators over all */
    AnalysisColumn columns[MAX_COLUMNS];
    size_t column_count;
    volery_statistics *statistics;
    Walls walls;
    double motion_statistics[STATISTIC_COUNT];
    Array correlation, anisotropy; /* of CurvePoint */
    volery_turner *turners;        /* by rank; motion_animal_name gives their names */
    size_t turner_count;
    const char *no_turn;     /* why no animal is ranked, or NULL */
    TurnStatus *turn_status; /* for each animal; NULL without --turn-delay */
    AnimalRow *animals;      /* or NULL */
    AnimalSamples samples;
} Analysis;

/* Reads the files as ONE recording, and measures it. Whether or not it succeeds, call analysis_free. */
bool analysis_run(Analysis *analysis, const char *const *paths, size_t path_count,
                  const AnalysisOptions *options, Failure *failure);

/* The same for a table in memory. Takes ownership: its arrays and names must be from malloc. */
bool analysis_from_table(Analysis *analysis, const char *name, TrackTable *table,
                         const AnalysisOptions *options, Failure *failure);
void analysis_free(Analysis *analysis);

/* NULL if there is no such column. */
const AnalysisColumn *analysis_column(const Analysis *analysis, const char *key);

/* A result of volery_statistics_at, or the mean "count"; NaN if it is undefined. */
double analysis_statistic(const Analysis *analysis, const char *key);

/* What `volery analyze --json` prints for one recording. NULL if out of memory. */
json_t *analysis_summary(const Analysis *analysis);

/* Describes, a sentence at a time, how the recording was read, and what was left out. */
typedef void SentenceCallback(void *user, const char *sentence);
void analysis_describe(const Analysis *analysis, SentenceCallback *callback, void *user);

/* These write one or more recordings. Check the stream for write errors. */
typedef enum AnalysisTable {
    TABLE_MEASURES,
    TABLE_CORRELATION,
    TABLE_ANISOTROPY,
    TABLE_TURN,
    TABLE_ANIMALS
} AnalysisTable;
void analysis_write_table(FILE *stream, AnalysisTable table, const Analysis *analyses, size_t count);

/* What a report about the first recording says before its figures. */
typedef struct ReportPreface {
    const char *title; /* the recording's name follows */
    void (*write)(FILE *stream, const void *user);
    const void *user;
} ReportPreface;

/* An HTML page, for analyses that were run with `patterns`. `preface` may be NULL. */
void analysis_write_report(FILE *stream, const Analysis *analyses, size_t count,
                           const ReportPreface *preface);

#endif
