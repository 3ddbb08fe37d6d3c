/* Hands a script's meshes, height maps and point sets to the core, and reads them back. */
#include "bindings/js/glue/glue.h"

FOR_PAGE volery_status web_add_asset(volery_scene *scene, volery_world *world, volery_asset_kind kind,
                                     const float *numbers, size_t count, const uint32_t *triangles,
                                     size_t other_count, volery_error *error);
FOR_PAGE void web_describe_asset(const volery_asset *asset);

/* Adds it to the scene, or else to the world, and sends its name. The counts are those of the points and the
 * triangles, or of a height map's columns and rows. */
volery_status web_add_asset(volery_scene *scene, volery_world *world, volery_asset_kind kind,
                            const float *numbers, size_t count, const uint32_t *triangles, size_t other_count,
                            volery_error *error) {
    const volery_asset asset = {.kind = kind,
                                .points = numbers,
                                .point_count = count,
                                .triangles = triangles,
                                .triangle_count = other_count,
                                .heights = numbers,
                                .columns = count,
                                .rows = other_count};
    const char *name = NULL;
    const volery_status status = scene ? volery_scene_add_asset(scene, &asset, &name, error)
                                       : volery_add_asset(world, &asset, &name, error);
    take_text(name);
    return status;
}

/* Sends what web_add_asset takes, from `kind` on. */
void web_describe_asset(const volery_asset *asset) {
    const bool is_map = asset->kind == VOLERY_ASSET_HEIGHT_MAP;
    take_number(asset->kind);
    take_address(is_map ? asset->heights : asset->points);
    take_number((double)(is_map ? asset->columns : asset->point_count));
    take_address(asset->triangles);
    take_number((double)(is_map ? asset->rows : asset->triangle_count));
}
