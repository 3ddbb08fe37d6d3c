/* Reads a mesh file with Assimp. That runs in a child process, since a damaged file can crash it, hang it, or
 * make it take all memory. */
#include "lib/import/asset_readers.h"

#include "lib/import/assimp_files.h"
#include "lib/import/mesh_builder.h"
#include "lib/os/memory_budget.h"
#include "lib/os/shared_library.h"
#include "lib/os/trial_run.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <math.h>

enum { BASE_SECONDS = 30, BYTES_PER_SECOND = 1000000, MAX_NODE_DEPTH = 1000 };

/* What the child sends, before the points and the triangles. */
typedef struct Reply {
    Failure failure;
    size_t point_count, triangle_count;
} Reply;

typedef struct MeshJob {
    MeshFile file;
    __typeof__(aiImportFileEx) *import;
    __typeof__(aiGetErrorString) *error_text;
    Reply reply;
    volery_asset *asset;
    bool received;
} MeshJob;

typedef struct Transform {
    double at[3][4];
} Transform;

static Transform compose(const Transform *parent, const struct aiMatrix4x4 *m) {
    const double own[3][4] = {
        {m->a1, m->a2, m->a3, m->a4}, {m->b1, m->b2, m->b3, m->b4}, {m->c1, m->c2, m->c3, m->c4}};
    Transform both = {{{0}}};
    for (int row = 0; row < 3; row++) {
        both.at[row][3] = parent->at[row][3];
        for (int column = 0; column < 4; column++)
            for (int k = 0; k < 3; k++) both.at[row][column] += parent->at[row][k] * own[k][column];
    }
    return both;
}

static bool add_vertex(MeshBuilder *builder, const struct aiMesh *mesh, unsigned vertex,
                       const Transform *transform, uint32_t *index, Failure *failure) {
    if (vertex >= mesh->mNumVertices)
        return REFUSE(failure, "a face uses a vertex that the file does not have; export it again");
    const struct aiVector3D given = mesh->mVertices[vertex];
    float point[3];
    for (int axis = 0; axis < 3; axis++) {
        const double *row = transform->at[axis];
        const double value = row[0] * given.x + row[1] * given.y + row[2] * given.z + row[3];
        if (!(fabs(value) <= 1e9))
            return REFUSE(failure,
                          "a vertex is at (%g, %g, %g), but each coordinate must be a number within 1e9 of "
                          "zero, once it is placed; remove it",
                          (double)given.x, (double)given.y, (double)given.z);
        point[axis] = (float)value + 0.0F;
    }
    return mesh_builder_add_point(builder, point, index, failure);
}

static bool has_triangles(const struct aiScene *scene) {
    for (unsigned i = 0; i < scene->mNumMeshes; i++)
        for (unsigned face = 0; face < scene->mMeshes[i]->mNumFaces; face++)
            if (scene->mMeshes[i]->mFaces[face].mNumIndices == 3) return true;
    return false;
}

typedef struct Gathering {
    const struct aiScene *scene;
    bool is_surface; /* then loose points and lines are left out */
    MeshBuilder builder;
    Failure *failure;
} Gathering;

static bool add_mesh(Gathering *all, const struct aiMesh *mesh, const Transform *transform) {
    uint32_t corners[3];
    for (unsigned vertex = 0; !all->is_surface && vertex < mesh->mNumVertices; vertex++)
        if (!add_vertex(&all->builder, mesh, vertex, transform, corners, all->failure)) return false;
    for (const struct aiFace *face = mesh->mFaces; face && face < mesh->mFaces + mesh->mNumFaces; face++) {
        if (face->mNumIndices != 3) continue;
        for (int i = 0; i < 3; i++)
            if (!add_vertex(&all->builder, mesh, face->mIndices[i], transform, &corners[i], all->failure))
                return false;
        if (!mesh_builder_add_triangle(&all->builder, corners, all->failure)) return false;
    }
    return true;
}

/* Every object of the file goes into one mesh, where the file puts it. */
static bool add_node(Gathering *all, const struct aiNode *node, const Transform *parent, int depth) {
    if (depth > MAX_NODE_DEPTH)
        return REFUSE(all->failure, "its objects are nested more than %d deep", MAX_NODE_DEPTH);
    const Transform transform = compose(parent, &node->mTransformation);
    for (unsigned i = 0; i < node->mNumMeshes; i++)
        if (node->mMeshes[i] < all->scene->mNumMeshes &&
            !add_mesh(all, all->scene->mMeshes[node->mMeshes[i]], &transform))
            return false;
    for (unsigned i = 0; i < node->mNumChildren; i++)
        if (!add_node(all, node->mChildren[i], &transform, depth + 1)) return false;
    return true;
}

static bool import_mesh(MeshJob *job, Gathering *all) {
    if (!mesh_file_read(&job->file, all->failure)) return false;
    AssimpFiles files;
    assimp_files_init(&files, &job->file);
    /* The global scale turns an FBX file's own unit into metres. */
    all->scene = job->import(files.name, aiProcess_Triangulate | aiProcess_GlobalScale, &files.io);
    free(job->file.bytes);
    if (!all->scene && files.refusal.kind != FAILURE_NONE)
        return REFUSE(all->failure, "%s", files.refusal.message);
    if (!all->scene && strstr(job->error_text(), "bad_alloc")) return OUT_OF_MEMORY(all->failure);
    if (!all->scene)
        return REFUSE(all->failure,
                      "the file is cut short, damaged or not %s (%.200s); copy or export it again",
                      job->file.format->name, job->error_text());
    all->is_surface = has_triangles(all->scene);
    static const Transform identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    if (all->scene->mRootNode && !add_node(all, all->scene->mRootNode, &identity, 0)) return false;
    return all->builder.points.count > 0 ||
           REFUSE(all->failure, "it holds no mesh; export it again, with the objects selected");
}

static void send_mesh(void *context, FILE *pipe) {
    Reply reply = {0};
    Gathering all = {.failure = &reply.failure};
    if (import_mesh(context, &all)) {
        reply.point_count = all.builder.points.count;
        reply.triangle_count = all.builder.triangles.count;
    }
    fwrite(&reply, sizeof reply, 1, pipe);
    if (reply.point_count > 0) fwrite(all.builder.points.items, 3 * sizeof(float), reply.point_count, pipe);
    if (reply.triangle_count > 0)
        fwrite(all.builder.triangles.items, 3 * sizeof(uint32_t), reply.triangle_count, pipe);
    mesh_builder_free(&all.builder);
}

static void receive_mesh(void *context, FILE *pipe) {
    MeshJob *job = context;
    Reply *reply = &job->reply;
    if (fread(reply, sizeof *reply, 1, pipe) != 1) return;
    reply->failure.message[sizeof reply->failure.message - 1] = '\0';
    float *points = calloc(reply->point_count + 1, 3 * sizeof *points);
    uint32_t *triangles = calloc(reply->triangle_count + 1, 3 * sizeof *triangles);
    *job->asset = (volery_asset){.kind = reply->triangle_count > 0 ? VOLERY_ASSET_MESH : VOLERY_ASSET_POINTS,
                                 .points = points,
                                 .point_count = reply->point_count,
                                 .triangles = triangles,
                                 .triangle_count = reply->triangle_count};
    if (!points || !triangles) failure_set(&reply->failure, FAILURE_SYSTEM, "out of memory");
    job->received =
        !points || !triangles ||
        (fread(points, 3 * sizeof *points, reply->point_count, pipe) == reply->point_count &&
         fread(triangles, 3 * sizeof *triangles, reply->triangle_count, pipe) == reply->triangle_count);
}

bool read_mesh(const char *path, uint64_t size, volery_asset *asset, Failure *failure) {
    MeshJob job = {.file = {path, mesh_format_of(path, failure), NULL, 0}, .asset = asset};
    if (!job.file.format) return false;
    const LibrarySymbol symbols[] = {
        {"aiImportFileEx", &job.import}, {"aiGetErrorString", &job.error_text}, {0}};
    if (!shared_library_load(ASSIMP_LIBRARY_NAME, symbols, failure)) {
        failure_locate(failure, "reading a mesh needs Assimp");
        failure_append(failure, "; install it");
        return false;
    }
    const TrialLimits limits = {BASE_SECONDS + (unsigned)(size / BYTES_PER_SECOND), memory_budget()->limit};
    if (trial_run_piped(send_mesh, receive_mesh, &job, limits) == TRIAL_NOT_STARTED)
        return CANNOT(failure, "cannot start a process to read it");
    if (!job.received)
        return REFUSE(
            failure,
            "the file is damaged, or is not %s: its reader crashed or did not finish; export it again",
            job.file.format->name);
    if (job.reply.failure.kind == FAILURE_NONE) return true;
    *failure = job.reply.failure;
    return false;
}
