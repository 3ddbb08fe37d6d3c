"""The program's commands, options and keys, and the names in what it writes."""
import json
import re

from program import Program

TINY = "--count 20 --steps 4"
CURVES = "--measures measures.csv --correlation correlation.csv --anisotropy anisotropy.csv " \
         "--turn-delay turn.csv"
OPTIONAL = "--measure correlation_length,flock_diameter,anisotropy,collisions"

# In this order, since analyze reads what run wrote. Each has a folder of its own for its files.
WRITERS = {
    "run": f"{TINY} --warmup 1 --set dimensions=3 {OPTIONAL} {CURVES} --tracks tracks.csv",
    "analyze": f"../run/tracks.csv --scene flocking --set dimensions=3 {OPTIONAL} {CURVES} "
               "--animals animals.csv -o report",
    "fit": "../fit.csv --model couzin --free speed.max=2:4 --flights 500 --walls box -o fit",
    "sweep": f"{TINY} --vary alignment.weight=0,1 -o grid",
    "sweep --ramp": f"{TINY} --vary alignment.weight=0,1 -o ramp",
    "render": f"{TINY} --size 8x8 -o frame.png",
    "scenes": "",
    "params": "",
    "bench": "--count 500 --steps 1 --repeats 1 --simd scalar",
}


def volery(words, folder=None):
    return Program().text(*words.split(), cwd=folder)


def options():
    for command in re.findall(r"^  ([a-z]+)  +[A-Z]", volery("--help"), re.M):
        yield f"command {command}"
        for both in re.findall(r"^  (-\w)?(?:, )?(--[\w-]+)", volery(f"{command} --help"), re.M):
            yield from (f"option {command} {name}" for name in both if name)


def keys():
    rows = json.loads(volery("params --json"))
    for model in next(row["choices"] for row in rows if row["key"] == "model"):
        for row in json.loads(volery(f"params --json --set model={model}")):
            yield f"key {row['key']}: {row['type']}"
            yield from (f"key {row['key']}: is {flag}" for flag in ("live", "per_species") if row[flag])
            yield from (f"key {row['key']}: choice {place} is {choice}"
                        for place, choice in enumerate(row.get("choices", [])))
    yield from (f"scene {scene['name']}" for scene in json.loads(volery("scenes --json")))


def paths_in(value, path):
    if isinstance(value, list):
        for item in value:
            yield from paths_in(item, path)
    elif isinstance(value, dict):
        for name, item in value.items():
            yield from paths_in(item, f"{path}.{name}".lstrip("."))
    else:
        yield path


def outputs(scratch):
    volery("run --set model=couzin --count 8 --steps 30 --tracks fit.csv", scratch)
    for command, arguments in WRITERS.items():
        folder = scratch / command
        folder.mkdir()
        report = json.loads(volery(f"{command} {arguments} --json", folder))
        for fit in [report, *report["models"]] if command == "fit" else []:
            fit["statistics"] = {"NAME": fit["statistics"]["speed_cv"]}  # the names are analyze's
        yield from (f"json {command}: {path}" for path in paths_in(report, ""))
        for file in folder.rglob("*.*"):
            name = file.relative_to(folder)
            if "flights" in name.parts:  # a fit's journals, which are its own affair
                continue
            if file.parent != folder and file.suffix != ".journal":
                yield f"file {command}: {name}"
            if file.suffix == ".csv":
                header = file.read_text().splitlines()[0]
                yield from (f"column {command} {name}: {column}" for column in header.split(","))
