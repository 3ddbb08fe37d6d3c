"""The built-in scenes hold what scripts/make-scene-assets makes."""
import shutil
import subprocess
import sys

import pytest

from program import ROOT, VOLERY


@pytest.mark.parametrize("name", ["cave", "roost"])
def test_a_scenes_assets_are_not_stale(name, tmp_path):
    scenes = shutil.copytree(ROOT / "scenes", tmp_path / "scenes")
    subprocess.run([sys.executable, "-B", scenes / "assets/embed.py", VOLERY, tmp_path, name], check=True)
    assert (scenes / f"{name}.json").read_bytes() == (ROOT / f"scenes/{name}.json").read_bytes()
