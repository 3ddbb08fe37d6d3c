"""Every test starts from an empty file, and fails if one of the add-on's handlers raised an exception."""
import bpy
import pytest


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: left out of the quick tests")


@pytest.fixture(autouse=True)
def empty_file(capfd):
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.context.scene.frame_end = 24
    yield
    printed = "".join(capfd.readouterr())
    assert "Traceback" not in printed, printed
    assert [scene.name for scene in bpy.data.scenes if scene.name.startswith(".")] == []
