# What a flight writes: tracks in each format, measures and curves.

volery_add_library(export USES volery_scene volery_render volery_statistics)
