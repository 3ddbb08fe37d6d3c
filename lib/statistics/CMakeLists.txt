# Statistics of motion, for flights and tracks alike.

volery_add_library(statistics USES volery_os)
