"""Includes point down the layers of docs/architecture.md, and system code stays in lib/os."""
import functools
import re

import pytest
from program import ROOT

FOLDERS = ("include", "src", "lib", "apps", "bindings")
INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)[">]', re.M)

# From the bottom up. Folders that share a level may not include each other.
CORE_LEVELS = [["base"], ["simd"], ["space"], ["models", "measures"], ["scene"], ["geometry"], ["kernels"],
               ["world"], ["opencl"]]


def layer_of(path):
    return "/".join(path.parts[:2])


def c_files(root):
    return sorted(path.relative_to(root) for folder in FOLDERS for path in (root / folder).rglob("*")
                  if path.suffix in (".c", ".h", ".def") and "node_modules" not in path.parts)


def libraries_under(root, layer):
    """The folders of lib/ that a library's CMakeLists.txt links, directly or through others."""
    uses = re.findall(r"\bUSES\b([^)]*)", (root / layer / "CMakeLists.txt").read_text())
    direct = {f"lib/{name}" for name in re.findall(r"\bvolery_(\w+)", " ".join(uses))}
    return direct.union(*(libraries_under(root, other) for other in direct))


@functools.cache
def allowed_layers(root, layer):
    top, name = layer.split("/")
    allowed = {layer, "include/volery"}
    if top == "src":
        level = next(index for index, names in enumerate(CORE_LEVELS) if name in names)
        allowed |= {f"src/{lower}" for names in CORE_LEVELS[:level] for lower in names}
    elif top == "lib":
        allowed |= libraries_under(root, layer)
    elif top in ("apps", "bindings"):
        allowed |= {f"lib/{folder.name}" for folder in (root / "lib").iterdir()}
    if layer == "apps/mpi":
        allowed |= {"apps/cli", *(f"src/{name}" for names in CORE_LEVELS for name in names)}
    if layer == "apps/web":
        allowed.add("bindings/js")
    return allowed


def included_files(root, path):
    """The project's files that a file includes. System headers and generated files are not found."""
    for name in INCLUDE.findall((root / path).read_text()):
        for folder in (path.parent, "", "include", "src"):
            if (found := (root / folder / name).resolve()).is_file():
                yield found.relative_to(root)
                break


def wrong_includes(root):
    return [f"{path} includes {header}" for path in c_files(root) for header in included_files(root, path)
            if layer_of(header) not in allowed_layers(root, layer_of(path))]


def misplaced_system_files(root):
    return [str(path) for path in c_files(root)
            if path.stem.endswith(("_posix", "_windows")) and layer_of(path) != "lib/os"]


def test_the_layers_are_the_folders_of_the_core():
    assert sorted(sum(CORE_LEVELS, [])) == sorted(path.name for path in ROOT.glob("src/*") if path.is_dir())


def test_includes_point_down():
    assert wrong_includes(ROOT) == []


def test_system_code_is_in_lib_os():
    assert misplaced_system_files(ROOT) == []


def make_project(root, files):
    libraries = {"os": "", "text": "USES volery_os", "scene": "USES volery_text", "render": ""}
    for name, uses in libraries.items():
        files[f"lib/{name}/CMakeLists.txt"] = f"volery_add_library({name} {uses})"
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    return root.resolve()


@pytest.mark.parametrize("folder, spelling, header, allowed", [
    ("src/world", "base/a.h", "src/base/a.h", True),
    ("src/base", "world/a.h", "src/world/a.h", False),
    ("src/base", "../world/a.h", "src/world/a.h", False),
    ("src/models", "measures/a.h", "src/measures/a.h", False),
    ("src/world", "lib/os/a.h", "lib/os/a.h", False),
    ("include/volery", "base/a.h", "src/base/a.h", False),
    ("lib/scene", "lib/os/a.h", "lib/os/a.h", True),
    ("lib/os", "lib/text/a.h", "lib/text/a.h", False),
    ("lib/render", "lib/os/a.h", "lib/os/a.h", False),
    ("lib/scene", "scene/a.h", "src/scene/a.h", False),
    ("lib/scene", "apps/cli/a.h", "apps/cli/a.h", False),
    ("apps/cli", "world/a.h", "src/world/a.h", False),
    ("apps/cli", "apps/mpi/a.h", "apps/mpi/a.h", False),
    ("apps/mpi", "world/a.h", "src/world/a.h", True),
    ("apps/mpi", "apps/cli/a.h", "apps/cli/a.h", True),
    ("bindings/python", "apps/cli/a.h", "apps/cli/a.h", False)])
def test_the_check_reports_a_wrong_include(tmp_path, folder, spelling, header, allowed):
    root = make_project(tmp_path, {f"{folder}/user.c": f'#include "{spelling}"\n', header: ""})
    assert wrong_includes(root) == ([] if allowed else [f"{folder}/user.c includes {header}"])


def test_the_check_reports_misplaced_system_code(tmp_path):
    root = make_project(tmp_path, {"lib/os/a_posix.c": "", "apps/cli/a_windows.c": ""})
    assert misplaced_system_files(root) == ["apps/cli/a_windows.c"]
