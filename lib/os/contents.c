/* The signatures of the files that Volery writes. */
#include "lib/os/contents.h"

#include "lib/os/files.h"

#include <string.h>

typedef struct ContentsInfo {
    const char *name;
    bool result;
} ContentsInfo;

static const ContentsInfo kinds[CONTENTS_COUNT] = {
    [CONTENTS_NOTHING] = {"nothing", false},
    [CONTENTS_FOREIGN] = {"data of another kind or origin", false},
    [CONTENTS_CHECKPOINT] = {"a checkpoint", true},
    [CONTENTS_JSON] = {"a scene or other JSON", false},
    [CONTENTS_CSV_TRACKS] = {"simulated tracks", false},
    [CONTENTS_NPY_TRACKS] = {"simulated tracks in .npy", false},
    [CONTENTS_XYZ_TRACKS] = {"simulated tracks in .xyz", false},
    [CONTENTS_GLB_TRACKS] = {"a .glb animation", true},
    [CONTENTS_USDA_TRACKS] = {"a .usda animation", true},
    [CONTENTS_MEASURES] = {"measures", true},
    [CONTENTS_CORRELATION] = {"a correlation curve", true},
    [CONTENTS_ANISOTROPY] = {"an anisotropy curve", true},
    [CONTENTS_TURN_DELAYS] = {"turn delays", true},
    [CONTENTS_ANIMALS] = {"a table of animals", true},
    [CONTENTS_SWEEP_TABLE] = {"a sweep's table", true},
    [CONTENTS_PLOT] = {"a plot", true},
    [CONTENTS_PAGE] = {"a report", true},
    [CONTENTS_PNG] = {"a PNG picture", true},
    [CONTENTS_GIF] = {"a GIF", true},
    [CONTENTS_SVG] = {"an SVG picture", true},
    [CONTENTS_FILM] = {"a film", true},
};

/* A file matches if it has `start` at `offset`, and has `mark`, if there is one, anywhere in its FileHead. */
typedef struct Signature {
    Contents contents;
    const char *start, *mark;
    size_t offset;
} Signature;

/* Tracks must have exactly Volery's columns: with any others, they may be somebody's only recording. */
static const Signature signatures[] = {
    {CONTENTS_CHECKPOINT, "\x89VOLERY\n", NULL, 0},
    {CONTENTS_JSON, "{", NULL, 0},
    {CONTENTS_CSV_TRACKS, "frame,time,id,species,x,y,vx,vy\n", NULL, 0},
    {CONTENTS_CSV_TRACKS, "frame,time,id,species,x,y,z,vx,vy,vz\n", NULL, 0},
    {CONTENTS_NPY_TRACKS, "\x93NUMPY", NPY_HEADER_END, 0},
    {CONTENTS_XYZ_TRACKS, "", "Properties=species:S:1:pos:R:3:velo:R:3:id:I:1:kind:I:1:name:S:1 pbc=", 0},
    {CONTENTS_GLB_TRACKS, "glTF", "\"generator\":\"Volery\"", 0},
    {CONTENTS_USDA_TRACKS, "#usda 1.0\n(\n    defaultPrim = \"Flock\"\n", "\nclass Xform \"Bird\"\n", 0},
    {CONTENTS_MEASURES, "step,time,count,polarization,", NULL, 0},
    {CONTENTS_MEASURES, "frame,time,count,polarization,", NULL, 0},
    {CONTENTS_MEASURES, "file,frame,time,count,polarization,", NULL, 0},
    {CONTENTS_CORRELATION, "step,distance,correlation\n", NULL, 0},
    {CONTENTS_CORRELATION, "frame,distance,correlation\n", NULL, 0},
    {CONTENTS_CORRELATION, "file,frame,distance,correlation\n", NULL, 0},
    {CONTENTS_ANISOTROPY, "step,n,anisotropy\n", NULL, 0},
    {CONTENTS_ANISOTROPY, "frame,n,anisotropy\n", NULL, 0},
    {CONTENTS_ANISOTROPY, "file,frame,n,anisotropy\n", NULL, 0},
    {CONTENTS_TURN_DELAYS, "rank,id,delay,distance", NULL, 0},
    {CONTENTS_TURN_DELAYS, "file,rank,id,delay,distance", NULL, 0},
    {CONTENTS_ANIMALS, "id,frames,mean_speed,ahead,", NULL, 0},
    {CONTENTS_ANIMALS, "file,id,frames,mean_speed,ahead,", NULL, 0},
    {CONTENTS_SWEEP_TABLE, "", "polarization,polarization_error,rotation,rotation_error,", 0},
    {CONTENTS_PLOT, "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"volery-plot\"", NULL, 0},
    {CONTENTS_PAGE, "<!doctype html>\n", "<p>Collective motion, measured by Volery ", 0},
    {CONTENTS_PNG, "\x89PNG\r\n", NULL, 0},
    {CONTENTS_GIF, "GIF89a", NULL, 0},
    {CONTENTS_SVG, "<svg xmlns=\"http://www.w3.org/2000/svg\" width=", NULL, 0},
    {CONTENTS_FILM, "\x1a\x45\xdf\xa3", FILM_HANDLER, 0},
    {CONTENTS_FILM, "ftyp", FILM_HANDLER, 4},
};

const char *contents_name(Contents contents) { return kinds[contents].name; }

bool contents_is_result(Contents contents) { return kinds[contents].result; }

bool file_head_read(FileHead *head, const char *path, Failure *failure) {
    *head = (FileHead){0};
    if (path_kind(path) != PATH_FILE) return true;
    FILE *stream = fopen(path, "rb");
    if (stream) head->size = fread(head->bytes, 1, sizeof head->bytes - 1, stream);
    bool ok = (stream && !ferror(stream)) || CANNOT(failure, "%s: cannot read", path);
    if (stream) fclose(stream);
    return ok;
}

const char *file_head_after(const FileHead *head, const char *text) {
    for (const char *part = head->bytes; part < head->bytes + head->size; part += strlen(part) + 1) {
        const char *found = strstr(part, text);
        if (found) return found + strlen(text);
    }
    return NULL;
}

bool contents_of(const char *path, Contents *contents, Failure *failure) {
    FileHead head;
    if (!file_head_read(&head, path, failure)) return false;
    *contents = head.size > 0 ? CONTENTS_FOREIGN : CONTENTS_NOTHING;
    for (const Signature *row = signatures; row < signatures + sizeof signatures / sizeof *signatures; row++)
        if (*contents == CONTENTS_FOREIGN &&
            strncmp(head.bytes + row->offset, row->start, strlen(row->start)) == 0 &&
            (!row->mark || file_head_after(&head, row->mark)))
            *contents = row->contents;
    return true;
}
