"""Every name of a release stays. promised.txt lists them: its lines are never changed or removed."""
import os
import pathlib
import re

import c_names
import program_names
import pytest
import python_names
from program import ROOT

HERE = pathlib.Path(__file__).parent
# tests/bindings checks the lines of the JavaScript package and the Blender add-on.
PROMISED = {line for line in (HERE / "promised.txt").read_text().splitlines()
            if not line.startswith(("javascript ", "blender "))}


@pytest.fixture(scope="module")
def offered(tmp_path_factory):
    return {*c_names.declared(ROOT / "include/volery"), *program_names.options(), *program_names.keys(),
            *program_names.outputs(tmp_path_factory.mktemp("outputs")), *python_names.offered()}


def test_no_promised_name_is_gone(offered):
    """A Python parameter that has become optional still takes what callers gave it."""
    gone = sorted(PROMISED - offered - {name.removesuffix(", optional") for name in offered})
    assert not gone, "users' programs rely on these:\n" + "\n".join(gone)


def test_every_name_is_promised(offered):
    new = sorted(offered - PROMISED)
    assert not new, "if you will keep these for good, add them to promised.txt:\n" + "\n".join(new)


def test_the_library_exports_its_functions_and_nothing_else(offered):
    functions = {re.search(r"(\w+)\(", line)[1] for line in offered if line.startswith("function ")}
    assert c_names.exported(os.environ["VOLERY_LIBRARY"]) == functions
