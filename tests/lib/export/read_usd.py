"""Prints what OpenUSD finds in each file that is named, as JSON. It runs in OpenUSD's own Python."""
import json
import sys

from pxr import Gf, Usd, UsdGeom, UsdValidation


def places(flock, time):
    matrices = flock.ComputeInstanceTransformsAtTime(time, time)
    return [list(matrix.ExtractTranslation()) for matrix in matrices]


def read_frame(flock, time):
    return {
        "ids": list(flock.GetIdsAttr().Get(time)),
        "kinds": list(flock.GetProtoIndicesAttr().Get(time)),
        "phases": list(UsdGeom.PrimvarsAPI(flock).GetPrimvar("phase").Get(time)),
        "behaviors": list(UsdGeom.PrimvarsAPI(flock).GetPrimvar("behavior").Get(time)),
        "positions": places(flock, time),
        "halfway": places(flock, time + 0.5),
        "velocities": [list(velocity) for velocity in flock.GetVelocitiesAttr().Get(time)],
        "headings": [list(Gf.Quatd(turn).Transform(Gf.Vec3d(1, 0, 0)))
                     for turn in flock.GetOrientationsAttr().Get(time)]}


def read(path):
    stage = Usd.Stage.Open(path)
    flock = UsdGeom.PointInstancer(stage.GetDefaultPrim())
    prototypes = [stage.GetPrimAtPath(target) for target in flock.GetPrototypesRel().GetTargets()]
    checks = UsdValidation.ValidationContext(UsdValidation.ValidationRegistry().GetOrLoadAllValidators())
    return {
        "faults": [fault.GetMessage() for fault in checks.Validate(stage)],
        "fps": stage.GetTimeCodesPerSecond(),
        "species": [prim.GetAttribute("species").Get() for prim in prototypes],
        "faces": [UsdGeom.Mesh(prim.GetChild("Body")).GetFaceCount() for prim in prototypes],
        "frames": [read_frame(flock, time) for time in range(int(stage.GetEndTimeCode()) + 1)]}


print(json.dumps([read(path) for path in sys.argv[1:]]))
