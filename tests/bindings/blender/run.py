"""Runs these tests inside headless Blender, in a new profile: run.py BLENDER ZIP [PYTEST_OPTION...]"""
import os
import pathlib
import subprocess
import sys
import tempfile

HERE = pathlib.Path(__file__).resolve().parent


def profile(folder):
    """An environment in which Blender keeps its settings and add-ons in this folder."""
    kept = {key: value for key, value in os.environ.items() if not key.startswith(("BLENDER_USER", "XDG_"))}
    return {**kept, "HOME": str(folder), "TMPDIR": str(folder)}


def install(archive):
    """As the Preferences' button does: as an extension where Blender has those, and else as an add-on."""
    import bpy

    if bpy.app.version >= (4, 2):
        bpy.ops.extensions.package_install_files(filepath=archive, repo="user_default",
                                                 enable_on_install=True)
    else:
        bpy.ops.preferences.addon_install(filepath=archive)
        bpy.ops.preferences.addon_enable(module="volery_blender")
    bpy.ops.wm.save_userpref()


def inside(archive, options):
    install(archive)
    sys.dont_write_bytecode = True
    sys.path.append(os.environ["VOLERY_PYTEST_FOLDER"])
    import pytest

    os.chdir(HERE)
    sys.exit(int(pytest.main(["-q", "-p", "no:cacheprovider", "-W", "ignore::DeprecationWarning", *options])))


def outside(blender, archive, *options):
    import pytest

    with tempfile.TemporaryDirectory() as home:
        environment = {**profile(home), "VOLERY_BLENDER": blender, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
                       "VOLERY_PYTEST_FOLDER": str(pathlib.Path(pytest.__file__).parents[1])}
        return subprocess.call([blender, "-b", "--python-exit-code", "1", "--python", __file__, "--",
                                os.path.abspath(archive), *options], env=environment)


if __name__ == "__main__":
    if "bpy" in sys.modules:
        inside(sys.argv[sys.argv.index("--") + 1], sys.argv[sys.argv.index("--") + 2:])
    sys.exit(outside(*sys.argv[1:]))
