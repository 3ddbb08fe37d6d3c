# Fitting a model's parameters to tracked animals.

volery_add_library(fit USES volery_analysis volery_sweep)
