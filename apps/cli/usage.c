/* Every command and option of the program, and the help that is made from them. */
#include "apps/cli/usage.h"

#include "apps/cli/commands.h"
#include "apps/cli/text.h"
#include "lib/analysis/motion.h"
#include "lib/fit/fit.h"
#include "lib/render/renderer.h"
#include "lib/sweep/axis.h"
#include "volery/world.h"

#include <stdio.h>

const Command command_table[] = {
    {"run",
     RUN,
     true,
     command_run,
     "[SCENE]",
     "Fly a scene, print its measures and write its data",
     {{"the default flock, for 1000 steps", "volery run"},
      {"another model, with more boids", "volery run --set model=reynolds --count 5000"},
      {"a time series and tracks", "volery run --measures measures.csv --tracks tracks.csv --every 10"},
      {"an animation for Blender", "volery run --steps 250 --tracks flock.glb"},
      {"a checkpoint to resume later", "volery run --steps 500 --save flight.volery"},
      {"measure boids of your own", "volery run --start boids.csv --steps 0 --json"}}},
    {"render",
     RENDER,
     true,
     command_render,
     "[SCENE] -o FILE",
     "Draw a scene as a picture or a film",
     {{"a film", "volery render -o flock.gif"},
      {"tracked animals", "volery render fish.csv -o fish.mp4"},
      {"a 4K film", "volery render murmuration --size 3840x2160 -o flock.mp4"},
      {"a picture after 500 steps", "volery render --steps 500 --size 1600x1200 -o flock.png"}}},
    {"view",
     VIEW,
     true,
     command_view,
     "[SCENE]",
     "Show a scene in an interactive window",
     {{"the default flock; press ? for the keys", "volery view"},
      {"a large flock", "volery view --count 100000 --set world.width=16000 --set world.height=9000"}}},
    {"explore",
     EXPLORE,
     true,
     command_explore,
     "[SCENE]",
     "Open a scene in the interactive browser explorer",
     {{"the default flock", "volery explore"},
      {"a built-in scene with more boids", "volery explore murmuration --count 5000"}}},
    {"sweep",
     SWEEP,
     true,
     command_sweep,
     "[SCENE] --vary KEY=VALUES -o DIR",
     "Fly a scene over a grid or table of values, and plot its measures",
     {{"order against noise", "volery sweep vicsek-order --vary noise.amount=0:6:13 -o noise"},
      {"a phase diagram",
       "volery sweep --vary alignment.weight=0:2:9 --vary vision.angle=60:360:6 -o phases"},
      {"hysteresis", "volery sweep --vary alignment.weight=0:1:11 --ramp --repeats 5 -o ramp"}}},
    {"analyze",
     ANALYZE,
     false,
     command_analyze,
     "FILE...",
     "Measure tracked animals or saved tracks",
     {{"a tracker's file, unedited", "volery analyze fish.csv"},
      {"in seconds and centimetres", "volery analyze fish.csv --fps 32 --scale 0.05 --measures measures.csv"},
      {"a report of animals beside a model", "volery analyze fish.csv model.csv -o report"},
      {"simulated tracks, with the radii of their scene",
       "volery analyze tracks.csv --scene flocking --json"}}},
    {"fit",
     FIT,
     false,
     command_fit,
     "FILE... -o DIR",
     "Find the model and parameters that move like tracked animals",
     {{"rank three models, each with its usual parameters", "volery fit fish.csv --fps 32 -o fit"},
      {"one model", "volery fit fish.csv --fps 32 --model burst_coast -o fit"},
      {"a scene and ranges of your own",
       "volery fit fish.csv --scene flocking --free vision.radius=20:90 -o fit"}}},
    {"scenes",
     SCENES,
     true,
     command_scenes,
     "[SCENE]",
     "List the built-in scenes, or print one in full as JSON",
     {{"list them", "volery scenes"},
      {"start a scene of your own", "volery scenes flocking --set dimensions=3 > mine.json"}}},
    {"params",
     PARAMS,
     true,
     command_params,
     "[SCENE]",
     "List the parameters of a scene's model",
     {{"those of one model", "volery params --set model=reynolds"},
      {"a schema for your editor", "volery params --schema > scene.schema.json"}}},
    {"bench",
     BENCH,
     false,
     command_bench,
     "",
     "Benchmark the engine against plain C",
     {{"the standard workload, on every instruction set", "volery bench"},
      {"a quick look", "volery bench --count 10000 --simd auto --repeats 1"},
      {"every case, for a script", "volery bench --case all --json"},
      {"check and time your GPU", "volery bench --case device --device opencl --repeats 1"}}},
    {"devices",
     DEVICES,
     false,
     command_devices,
     "",
     "List the OpenCL devices, and test whether each is exact",
     {{"list and test them", "volery devices"}}},
    {0},
};

#define FIELD(name) offsetof(Options, name)
#define SIMULATING (RUN | RENDER | VIEW | SWEEP | BENCH)
#define WITH_START (RUN | RENDER | VIEW | SWEEP)
#define WITH_TRACKS (WITH_START | ANALYZE | FIT)
#define EVERYWHERE (~0U)
#define MAX_STEPS 1e15

/* An option whose meaning or default differs between commands has a row for each. */
const Option option_table[] = {
    {"--output", "-o", "FILE", RENDER, OPTION_OUTPUT, FIELD(output), 0, 0, 0,
     "A picture (.png, .svg), a film (.gif, .mp4, .webm) or a sequence (frame-%04d.png)."},
    {"--output", "-o", "DIR", SWEEP, OPTION_TEXT, FIELD(output), 0, 0, 0,
     "The folder for tables and plots. Repeat the command to resume a stopped sweep."},
    {"--output", "-o", "DIR", ANALYZE, OPTION_TEXT, FIELD(output), 0, 0, 0, "Write DIR/report.html."},
    {"--scene", NULL, "SCENE", ANALYZE, OPTION_TEXT, FIELD(scene), 0, 0, 0,
     "Measure with this scene's radii, view, species and torus."},
    {"--set", NULL, "KEY=VALUE", ANALYZE, OPTION_SET, 0, 0, 0, 0,
     "Set vision.radius, vision.angle, groups.link, groups.min_size or collisions.radius; with --scene, any "
     "key."},
    {"--output", "-o", "DIR", FIT, OPTION_TEXT, FIELD(output), 0, 0, 0,
     "The folder for scene.json, fit.json and report.html. Repeat the command to resume a stopped fit."},
    {"--scene", NULL, "SCENE", FIT, OPTION_TEXTS, FIELD(scenes), 0, 0, 0,
     "A scene to fit, which is scaled to the tracks' units if need be. Repeat it to rank several."},
    {"--model", NULL, "NAME,...", FIT, OPTION_TEXT, FIELD(models), 0, 0, 0,
     "Models to fit and rank, or all (default, without --scene: burst_coast,couzin,proportional)."},
    {"--free", NULL, "KEY=LOW:HIGH", FIT, OPTION_TEXTS, FIELD(free), 0, 0, 0,
     "Fit this parameter in this range. May be repeated (default: each model's usual ones)."},
    {"--set", NULL, "KEY=VALUE", FIT, OPTION_SET, 0, 0, 0, 0, "Fix a parameter, in the tracks' units."},
    {"--noise", NULL, "SD", FIT, OPTION_NUMBER, FIELD(noise), 0, 1e12, 0,
     "The standard deviation of the tracker's error along each axis (default: fitted too)."},
    {"--flights", NULL, "N", FIT, OPTION_INTEGER, FIELD(flights), MIN_FIT_FLIGHTS, MAX_FIT_FLIGHTS, 0,
     "Flights for each model (default 4000, and down to 1200 for a large recording)."},
    {"--animals", NULL, "FILE.csv", ANALYZE, OPTION_OUTPUT, FIELD(animals), 0, 0, 0,
     "Write each animal's speed, place in the group, time at the border and leadership."},
    {"--walls", NULL, "SHAPE", ANALYZE | FIT, OPTION_TEXT, FIELD(walls), 0, 0, 0,
     "auto, none, box, round, box:X0,Y0,X1,Y1 or round:X,Y,RADIUS (default: the scene's; else auto in fit)."},
    {"--fps", NULL, "F", ANALYZE | FIT, OPTION_NUMBER, FIELD(tracks_fps), 1e-9, 1e9, OPTION_READS_TRACKS,
     "Frames per second (default: from the file's times, or else time is counted in frames)."},
    {"--vary", NULL, "KEY=VALUES", SWEEP, OPTION_TEXTS, FIELD(vary), 0, 0, 0,
     "FROM:TO:POINTS or A,B,C. Repeat it for a grid, of at most 1000000 runs."},
    {"--points", NULL, "FILE.csv", SWEEP, OPTION_INPUT, FIELD(points), 0, 0, 0,
     "A table with a column for each key and a row for each point. Any --vary grid is flown at each row."},
    {"--ramp", NULL, NULL, SWEEP, OPTION_FLAG, FIELD(ramp), 0, 0, 0,
     "Step one flock through the values of the last --vary key and back, without restarting it."},
    {"--repeats", NULL, "N", SWEEP, OPTION_INTEGER, FIELD(repeats), 1, SWEEP_MAX_RUNS, 0,
     "Runs at each point, with seeds counted from the scene's (default 1)."},
    {"--warmup", NULL, "N", SWEEP, OPTION_INTEGER, FIELD(warmup), 0, MAX_STEPS, 0,
     "Steps of each run that are not measured (default: as many as --steps, and at least 1000)."},
    {"--steps", NULL, "N", SWEEP, OPTION_INTEGER, FIELD(steps), 0, MAX_STEPS, 0,
     "Steps that are measured, after the warm-up (default 1000)."},
    {"--every", NULL, "K", SWEEP, OPTION_INTEGER, FIELD(every), 1, MAX_STEPS, 0,
     "Measure at every K-th step (default: a hundredth of --steps, from 1 to 10; 1 for collisions)."},
    {"--case", NULL, "NAME", BENCH, OPTION_TEXT, FIELD(bench_case), 0, 0, 0,
     "standard (the default), scaling, clump, sparse, wide, world, models, density, threads, measures, draw, "
     "export, correlation, vicsek, sweep, counts, device, or all. Join several with commas."},
    {"--set", NULL, "KEY=VALUE", SIMULATING | EXPLORE | SCENES | PARAMS, OPTION_SET, 0, 0, 0, 0,
     "Set a parameter; `volery params` lists them. May be repeated, in any order."},
    {"--seed", NULL, "N", SIMULATING | ANALYZE | FIT | EXPLORE | SCENES | PARAMS, OPTION_SHORTHAND, 0, 0, 0,
     0, "Short for --set seed=N."},
    {"--count", NULL, "N", WITH_START | ANALYZE | EXPLORE | SCENES | PARAMS, OPTION_SHORTHAND, 0, 0, 0, 0,
     "Short for --set count=N."},
    {"--count", NULL, "N", BENCH, OPTION_SHORTHAND, 0, 0, 0, 0,
     "Boids in the standard workload (default 100000)."},
    {"--steps", NULL, "N", RUN, OPTION_INTEGER, FIELD(steps), 0, MAX_STEPS, 0,
     "Steps to fly (default 1000, or 0 after a link's step); 0 measures the start."},
    {"--steps", NULL, "N", RENDER, OPTION_INTEGER, FIELD(steps), 0, MAX_STEPS, 0,
     "Steps to fly before the first frame (default 200 for a picture, 0 for a film)."},
    {"--steps", NULL, "N", VIEW, OPTION_INTEGER, FIELD(steps), 0, MAX_STEPS, 0,
     "Steps to fly at full speed first (default 0)."},
    {"--steps", NULL, "N", BENCH, OPTION_INTEGER, FIELD(steps), 1, 1e9, 0, "Steps to time (default 200)."},
    {"--start", NULL, "FILE.csv", WITH_START, OPTION_INPUT, FIELD(start), 0, 0, 0,
     "The initial state: columns x,y[,z],vx,vy[,vz], and optionally id and species; or a frame of any "
     "tracks."},
    {"--measures", NULL, "FILE.csv", RUN | ANALYZE, OPTION_OUTPUT, FIELD(measures), 0, 0, 0,
     "Write the measures over time."},
    {"--warmup", NULL, "N", RUN, OPTION_INTEGER, FIELD(warmup), 0, MAX_STEPS, 0,
     "Fly N unrecorded steps first, and report means and errors over the --steps."},
    {"--measure", NULL, "NAME,...", RUN | SWEEP | ANALYZE, OPTION_TEXT, FIELD(measure), 0, 0, 0,
     "Also measure correlation_length, flock_diameter, anisotropy, collisions or motion."},
    {"--correlation", NULL, "FILE.csv", RUN | ANALYZE, OPTION_OUTPUT, FIELD(correlation), 0, 0, 0,
     "Write the correlation of velocities against distance."},
    {"--anisotropy", NULL, "FILE.csv", RUN | ANALYZE, OPTION_OUTPUT, FIELD(anisotropy), 0, 0, 0,
     "Write the anisotropy of each of the 20 nearest neighbours."},
    {"--turn-delay", NULL, "FILE.csv", RUN | ANALYZE, OPTION_OUTPUT, FIELD(turn_delay), 0, 0, 0,
     "Write each boid's rank and delay in a collective turn."},
    {"--tracks", NULL, "FILE", RUN, OPTION_OUTPUT, FIELD(tracks), 0, 0, OPTION_WRITES_TRACKS,
     "Write every boid's path: .csv, .npy, .xyz, or an animation as .glb or .usda."},
    {"--every", NULL, "K", RUN, OPTION_INTEGER, FIELD(every), 1, MAX_STEPS, 0,
     "Write rows at the first step, every K-th and the last (default 1)."},
    {"--fps", NULL, "F", RUN, OPTION_NUMBER, FIELD(fps), 0.01, 1000, 0,
     "Frames per second in a .glb or .usda (default 25)."},
    {"--save", NULL, "FILE", RUN, OPTION_OUTPUT, FIELD(save), 0, 0, OPTION_MAY_REPLACE_SCENE,
     "Write a checkpoint at the end, or on Ctrl-C. Give it as SCENE to resume."},
    {"--checkpoint-every", NULL, "K", RUN, OPTION_INTEGER, FIELD(checkpoint_every), 1, MAX_STEPS, 0,
     "Also write that checkpoint at every K-th step, with the measures and tracks so far."},
    {"--frames", NULL, "N", RENDER, OPTION_INTEGER, FIELD(frames), 1, 1e9, 0,
     "Frames in a film or a sequence (default 200)."},
    {"--steps-per-frame", NULL, "K", RENDER, OPTION_INTEGER, FIELD(steps_per_frame), 1, 1e6, 0,
     "Steps from one frame to the next (default 2)."},
    {"--fps", NULL, "F", RENDER, OPTION_NUMBER, FIELD(fps), 0.01, 1000, 0,
     "Frames per second (default 25; a GIF holds up to 50)."},
    {"--size", NULL, "WxH", RENDER, OPTION_SIZE, FIELD(size), 1, RENDER_LONGEST_SIDE, 0,
     "Width and height in pixels (default: the world's shape, 800 on the longer side)."},
    {"--size", NULL, "WxH", VIEW, OPTION_SIZE, FIELD(size), 1, RENDER_LONGEST_SIDE, 0,
     "The window's initial size (default: the world's shape, to suit the screen)."},
    {"--repeats", NULL, "N", BENCH, OPTION_INTEGER, FIELD(repeats), 1, 99, 0,
     "Report the median of N interleaved runs (default 3)."},
    {"--yardstick", NULL, "PATH", BENCH, OPTION_INPUT, FIELD(yardstick), 0, 0, 0,
     "Also time this program or C source, which is called as PROGRAM COUNT STEPS."},
    {"--start-frame", NULL, "N", WITH_START, OPTION_INTEGER, FIELD(start_frame), 0, 9e15, OPTION_READS_TRACKS,
     "The frame of --start's tracks (default: the last that has velocities)."},
    {"--start-fps", NULL, "F", WITH_START, OPTION_NUMBER, FIELD(tracks_fps), 1e-9, 1e9, OPTION_READS_TRACKS,
     "Frames per unit of time in --start's tracks (default: from the file's times, or else 1)."},
    {"--scale", NULL, "S", WITH_TRACKS, OPTION_NUMBER, FIELD(scale), 1e-12, 1e12, OPTION_READS_TRACKS,
     "Multiply the lengths in tracks by S."},
    {"--ids", NULL, "LIST", WITH_TRACKS, OPTION_TEXT, FIELD(reading.ids), 0, 0, OPTION_READS_TRACKS,
     "Only these animals of the tracks, as in 0-13,dog."},
    {"--frames", NULL, "FROM-TO", ANALYZE | FIT, OPTION_TEXT, FIELD(reading.frames), 0, 0,
     OPTION_READS_TRACKS, "Only these frames, as in 100-200 or 100-."},
    {"--fill", NULL, "N", WITH_TRACKS, OPTION_INTEGER, FIELD(fill), 0, MAX_FILL_FRAMES, OPTION_READS_TRACKS,
     "Fill gaps of up to N frames in tracks with straight lines."},
    {"--smooth", NULL, "N", WITH_TRACKS, OPTION_INTEGER, FIELD(smooth), 1, MAX_SMOOTH_FRAMES,
     OPTION_READS_TRACKS, "Smooth tracks with a moving mean over N frames, an odd number."},
    {"--torus", NULL, "WxH[xD]", WITH_TRACKS, OPTION_TEXT, FIELD(torus), 0, 0, OPTION_READS_TRACKS,
     "The tracks lie on a torus of this size, or on none (default: found from the tracks)."},
    {"--layout", NULL, "NAME", WITH_TRACKS, OPTION_TEXT, FIELD(reading.layout), 0, 0, OPTION_READS_TRACKS,
     "Read tracks as tidy, wide, pose, boxes, mot, trex, deeplabcut, sleap, trackmate, ethovision, "
     "idtracker, hdf5, npy, npz or xyz."},
    {"--columns", NULL, "ROLE=NAME,...", WITH_TRACKS, OPTION_TEXT, FIELD(reading.columns), 0, 0,
     OPTION_READS_TRACKS, "Which column of the tracks is which, as in x=east,y=4,z=none."},
    {"--body-part", NULL, "NAME", WITH_TRACKS, OPTION_TEXT, FIELD(reading.body_part), 0, 0,
     OPTION_READS_TRACKS, "The tracked body part to use as an animal's position."},
    {"--arena", NULL, "NAME", WITH_TRACKS, OPTION_TEXT, FIELD(reading.arena), 0, 0, OPTION_READS_TRACKS,
     "Only the animals of this arena, where the tracks have several."},
    {"--min-confidence", NULL, "P", WITH_TRACKS, OPTION_NUMBER, FIELD(reading.min_confidence), 0, 1e9,
     OPTION_READS_TRACKS, "Ignore positions whose tracker confidence is below P."},
    {"--time-step", NULL, "T", WITH_TRACKS, OPTION_NUMBER, FIELD(reading.time_step), 1e-9, 1e15,
     OPTION_READS_TRACKS, "Interpolate tracks onto one clock with this step: seconds, for dates."},
    {"--date-order", NULL, "ORDER", WITH_TRACKS, OPTION_TEXT, FIELD(reading.date_order), 0, 0,
     OPTION_READS_TRACKS, "How to read a date such as 01/03/20 in tracks: dmy, mdy or ymd."},
    {"--sensor", NULL, "NAME", WITH_TRACKS, OPTION_TEXT, FIELD(reading.sensor), 0, 0, OPTION_READS_TRACKS,
     "Only the fixes of this sensor in Movebank's export, such as gps."},
    {"--threads", NULL, "N", SIMULATING | ANALYZE | FIT, OPTION_INTEGER, FIELD(threads), 0,
     VOLERY_MOST_THREADS, 0, "Threads to use; 0 is one for each usable core. Results do not depend on it."},
    {"--simd", NULL, "NAME", SIMULATING | FIT, OPTION_TEXT, FIELD(simd), 0, 0, 0,
     "auto, scalar, sse2, avx2, avx512 or neon. Results do not depend on it."},
    {"--device", NULL, "NAME", SIMULATING, OPTION_TEXT, FIELD(device), 0, 0, 0,
     "cpu (the default), gpu, opencl for any OpenCL device, or an index from `volery devices`. Results do "
     "not depend on it."},
    {"--json", NULL, NULL, SIMULATING | DEVICES | ANALYZE | FIT | SCENES | PARAMS, OPTION_FLAG, FIELD(json),
     0, 0, 0, "Print JSON, and nothing else, on standard output."},
    {"--schema", NULL, NULL, PARAMS, OPTION_FLAG, FIELD(schema), 0, 0, 0,
     "Print the JSON Schema of scene files."},
    {"--markdown", NULL, NULL, PARAMS, OPTION_FLAG, FIELD(markdown), 0, 0, 0,
     "Print the reference page for all models."},
    {"--help", "-h", NULL, EVERYWHERE, OPTION_FLAG, FIELD(help), 0, 0, 0, "Print this help."},
    {"--version", NULL, NULL, EVERYWHERE, OPTION_FLAG, FIELD(version), 0, 0, 0, "Print the version."},
    {0},
};

const char *option_path(const Options *options, const Option *option) {
    if (option->kind != OPTION_INPUT && option->kind != OPTION_OUTPUT) return NULL;
    return *(const char *const *)((const char *)options + option->offset);
}

enum { HELP_COLUMN = 24 };

static void print_options(unsigned command) {
    puts("\nOptions:");
    for (const Option *option = option_table; option->name; option++) {
        if (!(option->commands & command)) continue;
        int width = printf("  %s%s%s %s", option->short_name ? option->short_name : "",
                           option->short_name ? ", " : "", option->name,
                           option->value_name ? option->value_name : "");
        print_wrapped(option->help, width, HELP_COLUMN);
    }
}

static void print_program_help(void) {
    puts("Volery flies flocks: the same flight, bit for bit, on every machine.\n\n"
         "Usage: volery COMMAND [SCENE] [OPTIONS]\n\nCommands:");
    for (const Command *command = command_table; command->name; command++)
        printf("  %-9s%s\n", command->name, command->summary);
    print_options(NO_COMMAND);
    puts("\nExamples:");
    for (const Command *command = command_table; command->name; command++)
        printf("  %s\n", command->examples[0].line);
    puts("\n`volery COMMAND --help` has each command's options.");
}

void print_help(const Command *command) {
    if (!command) {
        print_program_help();
        return;
    }
    printf("%s.\n\nUsage: volery %s %s%s[OPTIONS]\n", command->summary, command->name, command->arguments,
           command->arguments[0] ? " " : "");
    if (command->takes_scene)
        printf("\nSCENE is a built-in scene, such as flocking, a JSON file%s or an explorer link.\n",
               command->bit == SWEEP ? "" : ", a checkpoint");
    print_options(command->bit);
    puts("\nExamples:");
    for (const Example *example = command->examples; example->line; example++)
        printf("  # %s\n  %s\n", example->purpose, example->line);
}
