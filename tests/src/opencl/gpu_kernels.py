"""Compiles the device's kernels for NVIDIA and AMD with clang and libclc.

As a script, it prints each kernel's registers and private memory: gpu_kernels.py BUILD_FOLDER. NVIDIA's
figures need its assembler, ptxas, on the PATH.
"""
import pathlib
import re
import shutil
import subprocess
import sys
import tempfile

TARGETS = {"nvidia": ("nvptx64--nvidiacl", "-march=sm_80", "nvptx64--nvidiacl.bc"),
           "amd": ("amdgcn-mesa-mesa3d", "-mcpu=gfx906", "gfx906-amdgcn-mesa-mesa3d.bc")}
SCENES = {"standard": "world.edges wrap steering.wander 0",
          "nearest, 3D": "dimensions 3 neighbors.rule nearest neighbors.k 7",
          "obstacles, 3D": "dimensions 3 obstacles.layout rocks obstacles.count 5 predators.count 2"}


def build_options(build, scene):
    """Those of the step's program, the flock's and the measures'."""
    command = [build / "tests/src/opencl/build_options", *scene.split()]
    return subprocess.run(command, check=True, text=True, capture_output=True).stdout.splitlines()


def compile_for(build, vendor, options, *more):
    triple, processor, library = TARGETS[vendor]
    command = ["clang", "-x", "cl", "-target", triple, processor, "-O3", "-S", "-o", "-", "-nogpulib",
               "-Xclang", "-mlink-builtin-bitcode", "-Xclang", f"/usr/lib/clc/{library}",
               *options.split(), *more, build / "src/opencl_source.c.cl"]
    result = subprocess.run(command, text=True, capture_output=True)
    assert result.returncode == 0, result.stderr[:3000]
    return result.stdout


def amd_resources(assembly):
    """For each kernel: its vector registers, and its bytes of private memory."""
    found = re.findall(r"^(\w+): +; @\1.*?; NumVgprs: (\d+).*?; ScratchSize: (\d+)", assembly, re.M | re.S)
    return {name: (int(registers), int(private)) for name, registers, private in found}


def nvidia_resources(ptx):
    with tempfile.NamedTemporaryFile("w", suffix=".ptx") as file:
        file.write(ptx)
        file.flush()
        log = subprocess.run(["ptxas", "-v", "-arch=sm_90", "-o", "/dev/null", file.name],
                             check=True, text=True, capture_output=True).stderr
    found = re.findall(r"entry function '(\w+)'.*?(\d+) bytes stack frame.*?Used (\d+) registers", log, re.S)
    return {name: (int(registers), int(private)) for name, private, registers in found}


def print_table(build):
    print("| scene | kernel | sm_90: registers | private bytes | gfx906: registers | private bytes |")
    print("|---|---|--:|--:|--:|--:|")
    for title, scene in SCENES.items():
        for options in build_options(build, scene)[:3 if title == "standard" else 1]:
            nvidia = nvidia_resources(compile_for(build, "nvidia", options)) if shutil.which("ptxas") else {}
            for name, amd in amd_resources(compile_for(build, "amd", options)).items():
                print("|", " | ".join(map(str, (title, f"`{name}`", *nvidia.get(name, "--"), *amd))), "|")


if __name__ == "__main__":
    print_table(pathlib.Path(sys.argv[1]))
