"""Puts the models of scenes/assets/NAME.py into scenes/NAME.json, as a saved scene holds them.

NAME.py has a function models(), which returns them by file name. A "file" key of the scene may name one of
those files; it then gets the asset's name. The scene's "assets" come last and keep the order of models(),
which is how a changed model finds its old name. So add new models at the end.
"""

import importlib
import json
import re
import subprocess
import sys
from pathlib import Path

from models import Model, Picture

SCENES = Path(__file__).resolve().parent.parent


def asset_of(program: str, path: Path, model: Model) -> tuple[str, str]:
    path.write_bytes(model.encode())
    key = "influences.0.file" if isinstance(model, Picture) else "obstacles.list.0.file"
    kind = "influences.0.kind=shape" if isinstance(model, Picture) else "obstacles.list.0.shape=ball"
    printed = subprocess.check_output([program, "scenes", "--set", kind, "--set", f"{key}={path}"])
    (name, text), = json.loads(printed)["assets"].items()
    return name, text


def embed(program: str, folder: Path, name: str) -> None:
    path = SCENES / f"{name}.json"
    scene = path.read_text(encoding="utf-8")
    old_names = list(json.loads(scene).get("assets", {}))
    scene = re.sub(r'(,\s*"assets": \{[^}]*\})?\s*\}\s*$', "", scene)
    folder.mkdir(parents=True, exist_ok=True)
    renamed: dict[str, str] = {}
    lines = []
    for index, (file, model) in enumerate(importlib.import_module(name).models().items()):
        asset, text = asset_of(program, folder / file, model)
        renamed |= dict.fromkeys([file, *old_names[index:index + 1]], asset)
        lines.append(f'    "{asset}": "{text}"')
        print(f"{folder / file}: {len(text):,} bytes in the scene")
    scene = re.sub(r'"([^"\n]*)"', lambda found: f'"{renamed.get(found[1], found[1])}"', scene)
    path.write_text(scene + ',\n  "assets": {\n' + ",\n".join(lines) + "\n  }\n}\n", encoding="utf-8")


if __name__ == "__main__":
    volery, output, *names = sys.argv[1:]
    made = sorted(path.stem for path in SCENES.glob("assets/*.py") if (SCENES / f"{path.stem}.json").exists())
    for unknown in set(names) - set(made):
        sys.exit(f"no scene with assets is called {unknown}; there are {', '.join(made)}")
    for chosen in names or made:
        embed(volery, Path(output, chosen), chosen)
