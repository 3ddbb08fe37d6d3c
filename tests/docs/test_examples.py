"""Runs the examples of each page, and of --help, in their order in a folder of their own."""
import importlib.util
import os
import pathlib
import re
import shlex
import shutil
import subprocess
import sys

import pytest
from pages import PAGES, blocks, prose
from program import ROOT, VOLERY, Program

USD_PYTHON = os.environ.get("VOLERY_USD_PYTHON")

# Lines that set up, build, test or time the checkout. tests/install and tests/bindings cover those.
ON_THE_CHECKOUT = re.compile(r"scripts/(?!run \w)|\.ci/|(cmake|ctest|git|npm|sudo|tar|\S*/pip|\S*/python3) ")

# What the text round an example takes for granted.
GIVEN = {
    "fish.csv": "volery run --count 30 --steps 300 --tracks fish.csv",
    "boids.csv": "volery run --count 30 --steps 0 --tracks boids.csv",
    "model.csv": "volery run --count 30 --steps 20 --tracks model.csv",
    "tracks.csv": "volery run --steps 20 --tracks tracks.csv",
    "giant.json": "volery scenes flocking > giant.json",
    **{f"{name}.obj": f"PYTHONPATH={shlex.quote(str(ROOT / 'scenes/assets'))} python3 -Bc "
                      f"'import cave; print(cave.{name}().encode().decode())' > {name}.obj"
       for name in ("chamber", "column")},
    "flocking-step420.json": "volery scenes flocking > flocking-step420.json",
    **{f"flock.{ending}": f"volery run --count 30 --steps 20 --set world.edges=wrap --tracks flock.{ending}"
       for ending in ("csv", "npy", "xyz", "usda")},
}

MPI_ON_ONE_MACHINE = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
                      "OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self,vader",
                      "OMPI_MCA_oob_tcp_if_include": "lo", "OMPI_MCA_rmaps_base_oversubscribe": "1",
                      "OMPI_MCA_mpi_yield_when_idle": "1"}


class Reader:
    """Somebody who has the program, and types what a page shows."""

    def __init__(self, folder):
        self.folder = folder
        for name in ("bin", "build", "scripts", "docs/pictures"):
            (folder / name).mkdir(parents=True)
        # A copy, so that `explore` finds a page beside it. tests/apps/web has the real one.
        program = shutil.copy(VOLERY, folder / "build")
        (folder / "build/volery.html").write_text("<title>Volery</title>")
        stand_in = shlex.join([sys.executable, "-SB", str(pathlib.Path(__file__).with_name("stand_in.py"))])
        for name, real in [("bin/volery", program), ("scripts/run", program),
                           ("bin/volery-mpi", VOLERY + "-mpi"), ("build/volery-mpi", VOLERY + "-mpi")]:
            self.add_program(name, f'exec {stand_in} {shlex.quote(real)} "$@"')
        self.add_program("bin/srun", 'while [ "${1#--}" != "$1" ]; do shift; done; exec mpirun -n 2 "$@"')
        usd_tools = [os.path.dirname(USD_PYTHON)] if USD_PYTHON else []
        self.environment = {**os.environ, **MPI_ON_ONE_MACHINE, "BROWSER": "true", "SLURM_CPUS_PER_TASK": "1",
                            "PATH": os.pathsep.join([str(folder / "bin"), os.environ["PATH"], *usd_tools])}
        self.python = ""

    def add_program(self, name, line):
        (self.folder / name).write_text(f"#!/bin/sh\n{line}\n")
        (self.folder / name).chmod(0o755)

    def call(self, command, code):
        done = subprocess.run(command, cwd=self.folder, env=self.environment, stdin=subprocess.DEVNULL,
                              capture_output=True, text=True, errors="replace", timeout=1800)
        assert done.returncode == 0, f"{code}\n{done.stderr}"

    def provide(self, code):
        for name, line in GIVEN.items():
            if name in code and not (self.folder / name).exists():
                self.call(["sh", "-c", re.sub("^volery", "build/volery", line)], line)

    def follow_sh(self, code):
        lines = [line for line in code.splitlines() if not ON_THE_CHECKOUT.match(line)]
        if not USD_PYTHON:
            lines = [line for line in lines if not line.startswith("usdcat")]
        # A batch script goes on from where it stopped, which its second run tries.
        for _ in range(2 if "#SBATCH" in code else 1):
            self.call(["bash", "-euo", "pipefail", "-c", "\n".join(lines)], code)

    def follow_c(self, code):
        """Saves a guide's program under the name that the next block compiles against the checkout."""
        (self.folder / "program.c").write_text(code)
        for name in ("pond.c", "dive.c"):
            (self.folder / name).symlink_to("program.c")
        (self.folder / "include").symlink_to(ROOT / "include")
        (self.folder / "build/src").symlink_to(pathlib.Path(VOLERY).with_name("src"))

    def follow_json(self, code):
        (self.folder / "example.json").write_text(code)
        self.call(["build/volery", "run", "example.json", "--steps", "2"], code)

    def follow_python(self, code):
        modules = set(re.findall(r"^(?:import|from) (\w+)", code, re.M))
        if modules == {"pxr"} and USD_PYTHON:
            self.call([USD_PYTHON, "-c", code], code)
        elif all(importlib.util.find_spec(module) for module in modules & {"pxr", "bpy", "ovito"}):
            self.python += code
        else:
            compile(code, "example", "exec")

    def follow(self, examples):
        for language, code in examples:
            self.provide(code)
            getattr(self, f"follow_{language}")(code)
        if self.python:
            self.call([sys.executable, "-c", self.python], self.python)


def examples_on(page):
    return [block for block in blocks(page) if block[0] in ("sh", "json", "python", "c")]


@pytest.mark.parametrize("page", filter(examples_on, PAGES))
def test_a_pages_examples_run(page, tmp_path):
    if "mpirun" in str(examples_on(page)) and not os.path.exists(VOLERY + "-mpi"):
        pytest.skip("volery-mpi is not built")
    Reader(tmp_path).follow(examples_on(page))


def in_the_help(pattern, *command):
    return re.findall(pattern, Program().text(*command, "--help"), re.M)


@pytest.mark.parametrize("command", in_the_help(r"^  ([a-z]+)  +[A-Z]"))
def test_the_examples_in_the_help_run(command, tmp_path):
    lines = in_the_help(r"^  (volery .*)", command)
    assert lines
    if command == "bench":
        # Minutes of timing, which scripts/benchmark does.
        lines = [line if "--count" in line else f"{line} --count 500 --steps 2 --repeats 1" for line in lines]
    Reader(tmp_path).follow(("sh", line) for line in lines)


@pytest.mark.parametrize("page", PAGES)
def test_no_command_stands_outside_a_block_that_is_run(page):
    assert not re.findall(r"^    (?:volery |scripts/).*", prose(page), re.M)


def test_the_scripts_that_are_named_explain_themselves():
    scripts = set(re.findall(r"scripts/[a-z-]+\b(?!\.)", "".join(PAGES.values()))) - {"scripts/run"}
    assert scripts
    for script in scripts:
        assert f"usage: {script}" in (ROOT / script).read_text()
