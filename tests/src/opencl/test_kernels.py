"""The kernels under Oclgrind, and as clang compiles them for GPUs."""
import json
import os
import pathlib
import re

import pytest
from gpu_kernels import SCENES, amd_resources, build_options, compile_for
from program import FULL, VOLERY, Program

BUILD = pathlib.Path(VOLERY).parent
MODELS = [model.strip() for model in re.findall(r"^MODEL\((\w+)\)", (
    pathlib.Path(__file__).parents[3] / "src/models/registry.def").read_text(), re.M)]
SMALL = ["--count", "150", "--set", "world.width=200", "--set", "world.height=150", "--steps", "2"]
HUNT = ["--set", "predators.count=5", "--set", "predators.eat=true", "--set", "world.edges=wrap"]
NEAREST = ["--set", "dimensions=3", "--set", "neighbors.rule=nearest", "--set", "obstacles.layout=rocks"]
# Oclgrind 21 does not know the intrinsics that inlining leaves behind.
OCLGRIND = {"OCL_ICD_VENDORS": "/usr/lib/oclgrind/liboclgrind-rt-icd.so", "OCLGRIND_DATA_RACES": "1",
            "OCLGRIND_CHECK_API": "1", "OCLGRIND_BUILD_OPTIONS": "-cl-opt-disable -Dalways_inline=noinline"}

# PTX leaves an operation without a rounding mode free to be fused.
INEXACT_PTX = re.compile(r"\b(?:(?:fma|mad)\.[\w.]*f32|(?:add|sub|mul)\.f32"
                         r"|\w+\.[\w.]*(?:approx|full|ftz|f64)[\w.]*)")
INEXACT_IR = re.compile(r"llvm\.(?:fma|fmuladd)\b|!fpmath|\b(?:fast|contract|afn|arcp|reassoc)\b"
                        r"|= f\w+ double\b")


@pytest.mark.parametrize("settings", [HUNT, NEAREST][:2 if FULL else 0])
def test_oclgrind_finds_no_race_or_bad_access(tmp_path, settings):
    result = Program(tmp_path).call("run", *SMALL, *settings, "--json", "--device", "opencl", timeout=800,
                                    env={**os.environ, **OCLGRIND})
    assert (result.returncode, re.sub(r"\d+ warnings? generated.\n", "", result.stderr)) == (0, "")
    report = json.loads(result.stdout)
    assert "Oclgrind" in report["device"]
    assert report["hash"] == Program(tmp_path).json("run", *SMALL, *settings)["hash"]


def scenes():
    return [*SCENES.values(), *(f"model {model}" for model in MODELS)] if FULL else [SCENES["standard"]]


@pytest.mark.parametrize("scene", scenes())
def test_nvidia_gets_no_fused_or_approximate_operation(scene):
    ptx = compile_for(BUILD, "nvidia", build_options(BUILD, scene)[0])
    assert "div.rn.f32" in ptx and "sqrt.rn.f32" in ptx
    assert set(INEXACT_PTX.findall(ptx)) == set()


def test_that_check_sees_fusion():
    options = build_options(BUILD, "")[1]
    assert not INEXACT_PTX.search(compile_for(BUILD, "nvidia", options))
    assert INEXACT_PTX.search(compile_for(BUILD, "nvidia", options, "-ffp-contract=fast"))


@pytest.mark.parametrize("scene", scenes()[:3 if FULL else 0])
def test_amd_is_asked_for_exact_operations_alone(scene):
    """Its exact division is itself made of fused operations, so this reads what the back end is given."""
    options = build_options(BUILD, scene)[0]
    code = compile_for(BUILD, "amd", options, "-emit-llvm")
    assert "fdiv float" in code and set(INEXACT_IR.findall(code)) == set()
    assert "step_boids" in amd_resources(compile_for(BUILD, "amd", options))
