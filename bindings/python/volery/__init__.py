"""Volery, a flocking engine: make a World, step it, and read, measure or draw its boids."""

from ._assets import Asset, HeightMap, Mesh, PointSet
from ._batch import Batch
from ._commands import Analysis, Sweep, analyze, devices, parameters, sweep
from ._fit import Fit, fit
from ._frame import measure
from ._instances import Instances
from ._library import Error, InputError, lib as _lib, text_of as _text_of
from ._neighbors import Neighbors
from ._scenes import scenes
from ._snapshot import Snapshot
from ._world import World

__version__: str = _text_of(_lib.volery_version())
__all__ = [
    "Analysis", "Asset", "Batch", "Error", "Fit", "HeightMap", "InputError", "Instances", "Mesh", "Neighbors",
    "PointSet", "Snapshot", "Sweep", "World", "analyze", "devices", "fit", "measure", "parameters", "scenes",
    "sweep",
]

# Pickles and tracebacks then hold the public names, and not those of private modules.
for _name in __all__:
    globals()[_name].__module__ = __name__
