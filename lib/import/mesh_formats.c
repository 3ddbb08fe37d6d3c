/* Reads a mesh file into memory, and checks that it is whole: Assimp would take a part of most for all. */
#include "lib/import/mesh_formats.h"

#include "lib/os/output.h"
#include "lib/text/text_file.h"

#include <stdlib.h>
#include <string.h>

enum { STL_HEADER = 84, STL_TRIANGLE = 50, GLB_HEADER = 12 };

#define BLANKS " \t"
#define SPACES " \t\r\n"

static bool refuse_cut(const char *evidence, Failure *failure) {
    return REFUSE(failure, "the file is cut short: %s; copy or export it again", evidence);
}

static uint64_t word_at(const MeshFile *file, size_t place) {
    uint64_t word = 0;
    for (size_t byte = 0; byte < 4; byte++)
        word |= (uint64_t)(unsigned char)file->bytes[place + byte] << 8 * byte;
    return word;
}

static bool is_word(const char *text, const char *word) {
    return strncmp(text, word, strlen(word)) == 0 && strchr(SPACES, text[strlen(word)]);
}

static const char *next_word(const char *text) {
    text += strcspn(text, SPACES);
    return text + strspn(text, BLANKS);
}

static const char *next_line(const char *text) {
    text += strcspn(text, "\r\n");
    return text + (text[0] == '\r' && text[1] == '\n' ? 2 : text[0] != '\0');
}

static bool ends_line(const char *text) { return strchr("\r\n#", *text) != NULL; }

/* A backslash at the end of a line continues it, unless it is in a comment. */
static void join_lines(char *text) {
    while ((text = strpbrk(text, "\\#")) != NULL) {
        const size_t length = (size_t)(next_line(text) - text);
        if (*text == '\\' && (text[1] == '\r' || text[1] == '\n')) memset(text, ' ', length);
        text += *text == '#' ? length : 1;
    }
}

/* Assimp skips a vertex that it cannot read, which shifts all later indices. */
static bool is_obj_word(const char *word, size_t length, bool is_index) {
    const char *digits = is_index ? "-0123456789" : "+-.0123456789eE";
    return length > 0 && strspn(word, digits) == length && !strchr("eE", *word);
}

/* Assimp also skips a number that begins with its point. The text moves up by the zeros that those need, so
 * that prepare_obj can still write behind what it reads. Returns where it now begins, or NULL. */
static char *make_room_for_zeros(MeshFile *file) {
    size_t zeros = 0;
    for (size_t i = 1; i < file->size; i++)
        zeros += file->bytes[i] == '.' && strchr(BLANKS, file->bytes[i - 1]);
    char *bytes = realloc(file->bytes, file->size + zeros + 1);
    if (!bytes) return NULL;
    file->bytes = bytes;
    return memmove(bytes + zeros, bytes, file->size + 1);
}

/* Keeps only positions and faces. Materials are other files, and the rest would double the memory. */
static bool prepare_obj(MeshFile *file, Failure *failure) {
    if (strlen(file->bytes) != file->size)
        return REFUSE(failure, "it holds zero bytes, so it is damaged or cut short; export it again");
    join_lines(file->bytes);
    const char *text = make_room_for_zeros(file);
    if (!text) return OUT_OF_MEMORY(failure);
    char *kept = file->bytes;
    size_t number = 1;
    for (const char *line = text, *next = NULL; *line; line = next, number++) {
        next = next_line(line);
        line += strspn(line, BLANKS);
        const bool is_face = is_word(line, "f");
        if (!is_face && !is_word(line, "v")) continue;
        const char *word = next_word(line);
        *kept++ = *line;
        size_t words = 0;
        for (; !ends_line(word) && (is_face || words < 3); words++) {
            const size_t length = strcspn(word, is_face ? SPACES "/#" : SPACES "#");
            const char *after = next_word(word);
            if (!is_obj_word(word, length, is_face))
                return REFUSE(failure, "line %zu: \"%.*s\" is not %s", number, length < 40 ? (int)length : 40,
                              word,
                              is_face ? "the number of a vertex" : "a finite number with a decimal point");
            *kept++ = ' ';
            if (*word == '.') *kept++ = '0';
            kept = (char *)memmove(kept, word, length) + length;
            word = after;
        }
        if (words < 3)
            return REFUSE(failure, "line %zu: a %s needs 3 %s; the file may be cut short", number,
                          is_face ? "face" : "vertex", is_face ? "vertices" : "coordinates");
        if (kept < next) *kept++ = '\n';
    }
    file->size = (size_t)(kept - file->bytes);
    *kept = '\0';
    char *smaller = realloc(file->bytes, file->size + 1);
    if (smaller) file->bytes = smaller;
    return file->size > 0 || REFUSE(failure, "it has no vertices and no faces; export the mesh as OBJ again");
}

static bool prepare_stl(MeshFile *file, Failure *failure) {
    const uint64_t binary_size =
        file->size < STL_HEADER ? UINT64_MAX : STL_HEADER + STL_TRIANGLE * word_at(file, STL_HEADER - 4);
    if (file->size < binary_size && strlen(file->bytes) == file->size) {
        for (char *letter = file->bytes; *letter; letter++)
            if (*letter >= 'A' && *letter <= 'Z') *letter = (char)(*letter - 'A' + 'a');
        if (strncmp(file->bytes + strspn(file->bytes, SPACES), "solid", 5) != 0)
            return REFUSE(failure, "this is not an STL file, or it is cut short; export it again");
        const char *end = NULL;
        for (const char *found = file->bytes; (found = strstr(found, "endsolid")) != NULL;) end = found++;
        return (end && !strstr(next_line(end), "facet")) ||
               refuse_cut("it does not end in \"endsolid\"", failure);
    }
    if (file->size < binary_size) return refuse_cut("it has fewer triangles than its header counts", failure);
    file->size = (size_t)binary_size; /* some exporters pad it */
    return true;
}

static bool prepare_glb(MeshFile *file, Failure *failure) {
    if (file->size < GLB_HEADER || memcmp(file->bytes, "glTF", 4) != 0)
        return REFUSE(failure, "this is not a GLB file, or it is cut short; export it again");
    return word_at(file, GLB_HEADER - 4) <= file->size ||
           refuse_cut("it is shorter than its header says", failure);
}

typedef struct PlyBody {
    const char *next, *end;
    bool is_text, is_big_endian;
} PlyBody;

static size_t ply_type_size(const char *type) {
    type += type[0] == 'u';
    if (is_word(type, "char") || is_word(type, "int8")) return 1;
    if (is_word(type, "short") || is_word(type, "int16")) return 2;
    return is_word(type, "double") || is_word(type, "float64") ? 8 : 4;
}

/* Passes a value, and reads it as a count. False at the end of the file. */
static bool take_ply_value(PlyBody *body, size_t size, uint64_t *count) {
    if (body->is_text) {
        body->next += strspn(body->next, SPACES);
        if (count) *count = strtoull(body->next, NULL, 10);
        size = strcspn(body->next, SPACES);
    }
    if (size == 0 || size > (size_t)(body->end - body->next)) return false;
    for (size_t byte = 0; count && !body->is_text && byte < size; byte++)
        *count = *count << 8 | (unsigned char)body->next[body->is_big_endian ? byte : size - 1 - byte];
    body->next += size;
    return true;
}

enum { MAX_PLY_PROPERTIES = 256 };

typedef struct PlyProperty {
    size_t count_size, size; /* only a list has a count */
} PlyProperty;

static bool take_ply_property(PlyBody *body, PlyProperty property) {
    uint64_t values = property.count_size ? 0 : 1;
    if (values == 0 && !take_ply_value(body, property.count_size, &values)) return false;
    for (; values > 0; values--)
        if (!take_ply_value(body, property.size, NULL)) return false;
    return true;
}

/* Passes all the items of the element that the header describes at `line`. */
static bool take_ply_element(PlyBody *body, const char *line) {
    const uint64_t items = strtoull(next_word(next_word(line)), NULL, 10);
    PlyProperty properties[MAX_PLY_PROPERTIES];
    size_t count = 0;
    for (line = next_line(line); !is_word(line, "element") && !is_word(line, "end_header");
         line = next_line(line)) {
        if (!is_word(line, "property") || count == MAX_PLY_PROPERTIES) continue;
        const char *type = next_word(line);
        const bool is_list = is_word(type, "list");
        properties[count].count_size = is_list ? ply_type_size(next_word(type)) : 0;
        properties[count++].size = ply_type_size(is_list ? next_word(next_word(type)) : type);
    }
    for (uint64_t item = 0; count > 0 && item < items; item++)
        for (size_t property = 0; property < count; property++)
            if (!take_ply_property(body, properties[property])) return false;
    return true;
}

static bool prepare_ply(MeshFile *file, Failure *failure) {
    if (!is_word(file->bytes, "ply")) return REFUSE(failure, "this is not a PLY file; export it again");
    PlyBody body = {.end = file->bytes + file->size};
    const char *end = file->bytes;
    for (; *end && !is_word(end, "end_header"); end = next_line(end)) {
        body.is_text |= is_word(end, "format") && is_word(next_word(end), "ascii");
        body.is_big_endian |= is_word(end, "format") && is_word(next_word(end), "binary_big_endian");
    }
    if (!*end) return refuse_cut("its header has no end", failure);
    body.next = next_line(end);
    for (const char *line = file->bytes; line < end; line = next_line(line))
        if (is_word(line, "element") && !take_ply_element(&body, line))
            return refuse_cut("it has fewer vertices or faces than its header counts", failure);
    return true;
}

static const MeshFormat formats[] = {{".obj", "OBJ", false, prepare_obj}, {".gltf", "glTF", true, NULL},
                                     {".glb", "GLB", true, prepare_glb},  {".stl", "STL", false, prepare_stl},
                                     {".ply", "PLY", false, prepare_ply}, {".fbx", "FBX", false, NULL}};

const MeshFormat *mesh_format_of(const char *path, Failure *failure) {
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        if (path_has_ending(path, formats[i].ending)) return &formats[i];
    failure_set(failure, FAILURE_BAD_INPUT,
                "a mesh must be an .obj, .gltf, .glb, .stl, .ply or .fbx file, and a picture a .png; export "
                "it as one");
    return NULL;
}

bool mesh_file_read(MeshFile *file, Failure *failure) {
    TextFile text;
    if (text_file_open(&text, file->path, failure))
        file->bytes =
            text_file_read_all(&text, text.encoding == ENCODING_BYTES, SIZE_MAX, &file->size, failure);
    text_file_close(&text);
    return file->bytes && (!file->format->prepare || file->format->prepare(file, failure));
}
