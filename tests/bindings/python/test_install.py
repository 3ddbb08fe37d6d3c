"""pip builds and installs the package away from the checkout, with the system's tools and no network."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from manual_links import broken_links
from program import ROOT

OFFLINE = ["--no-index", "--no-build-isolation", "--no-deps", "--no-cache-dir"]
FLIGHT = """
import pathlib, volery
world = volery.World("ring", count=50)
world.step(20)
world.render("flock.png", size=(64, 48))
assert pathlib.Path(volery.__file__).with_name("py.typed").exists()
print(volery.__file__, world.hash)
"""


def run(*words, **options):
    return subprocess.check_output(list(map(str, words)), text=True, **options)


@pytest.fixture
def source(tmp_path):
    """A repository of the working tree as it stands."""
    folder = tmp_path / "source"
    unwanted = shutil.ignore_patterns(".*", "build*", "node_modules", "pictures", "__pycache__", "*.egg-info")
    shutil.copytree(ROOT, folder, ignore=unwanted)
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.invalid",
           "-c", "commit.gpgsign=false"]
    for words in (["init", "-q"], ["add", "."], ["commit", "-q", "-m", "The working tree"]):
        run(*git, *words)
    return folder


def install_and_fly(what, source, program):
    run(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", "environment")
    python = Path("environment/bin/python").absolute()
    run(python, "-m", "pip", "install", "--ignore-installed", *OFFLINE, what)
    shutil.rmtree(source)
    place, digest = run(python, "-I", "-c", FLIGHT).split()
    assert Path(place).is_relative_to(python.parents[1])
    assert digest == program("run", "ring", "--count", 50, "--steps", 20)["hash"]
    on_path = {"PATH": str(python.parent)}
    assert json.loads(run("volery", "run", "ring", "--count", 50, "--steps", 20, "--json", env=on_path))[
        "hash"] == digest
    assert subprocess.run(["volery", "run", "nothing"], env=on_path).returncode == 2
    assert Path("flock.png").read_bytes().startswith(b"\x89PNG")


def test_the_packages_readme_has_no_broken_link(source):
    metadata = "from setuptools.build_meta import *; prepare_metadata_for_build_wheel('..')"
    run(sys.executable, "-c", metadata, cwd=source)
    (readme,) = source.parent.glob("volery-*.dist-info/METADATA")
    assert "text/markdown" in readme.read_text() and "## A rule of your own" in readme.read_text()
    assert broken_links(readme) == []


def test_wheel_from_a_git_url_installs_and_flies(source, program):
    cheap = '"-DVOLERY_LEAVE_OUT=sse2;avx2;avx512;neon" -DCMAKE_BUILD_TYPE=None'
    run(sys.executable, "-m", "pip", "wheel", *OFFLINE, f"git+{source.as_uri()}",
        env={**os.environ, "CMAKE_ARGS": cheap})
    (wheel,) = Path().glob("volery-*.whl")
    assert not wheel.name.endswith("-any.whl")
    install_and_fly(wheel, source, program)


@pytest.mark.parametrize("origin", ["git", "sdist"])
def test_whole_build_installs_and_flies(origin, source, program):
    if origin == "git":
        what = f"git+{source.as_uri()}"
    else:
        run(sys.executable, "-c", "from setuptools.build_meta import *; build_sdist('..')", cwd=source)
        (what,) = Path().glob("volery-*.tar.gz")
    install_and_fly(what, source, program)
