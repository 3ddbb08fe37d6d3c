"""A scene's files: where they are looked for, and that what is saved carries their data."""
import json
import shutil

import numpy as np
import pytest
from assets import CUBE_POINTS, link, obj
from PIL import Image

FILE = "obstacles.list.0.file"
SCENE = {"format": 2, "dimensions": 3, "count": 60, "world": {"width": 200, "height": 200, "depth": 200},
         "obstacles": {"list": [{"shape": "mesh", "file": "models/box.obj", "scale": 30},
                                {"shape": "terrain", "file": "hills.png", "height": 50}]},
         "timeline": [{"step": 20, "key": FILE, "value": "models/wall.obj"}]}


@pytest.fixture
def scene(volery):
    (volery.folder / "set/models").mkdir(parents=True)
    volery.write("set/models/box.obj", obj())
    volery.write("set/models/wall.obj", obj(CUBE_POINTS * [0.1, 2, 3]))
    Image.fromarray(np.array([[0, 255], [90, 30]], np.uint8)).save(volery.folder / "set/hills.png")
    return volery.write("set/scene.json", json.dumps(SCENE))


def test_what_is_saved_flies_on_without_the_files(volery, scene):
    flown = volery.hash(scene, steps=40)
    assert flown != volery.hash(scene, "--set", "timeline=0", steps=40)
    saved = volery.text("scenes", scene)
    volery.hash(scene, "--save", "half.volery", steps=10)
    shutil.rmtree(volery.folder / "set")
    assert volery.hash(volery.write("saved.json", saved), steps=40) == flown
    assert volery.hash(link(json.loads(saved)), steps=40) == flown
    assert volery.hash("half.volery", steps=30) == flown


def test_set_reads_from_the_working_folder_and_drops_the_asset_that_it_replaces(volery, scene):
    before = json.loads(volery.text("scenes", scene))
    after = json.loads(volery.text("scenes", scene, "--set", f"{FILE}=set/models/wall.obj"))
    assert after["obstacles"]["list"][0]["file"] == before["timeline"][0]["value"]
    assert (len(before["assets"]), len(after["assets"])) == (3, 2)
    assert "models/wall.obj: cannot read" in volery.refusal("run", scene, "--set", f"{FILE}=models/wall.obj")


def test_a_checkpoint_takes_a_new_file_or_stays_as_it_was(volery, scene):
    volery.hash(scene, "--set", "timeline=0", "--save", "half.volery", steps=20)
    before = (volery.folder / "half.volery").read_bytes()
    volery.write("cut.obj", obj()[:-3])
    message = volery.refusal("run", "half.volery", "--set", f"{FILE}=cut.obj", "--save", "half.volery")
    assert "cut short" in message
    assert (volery.folder / "half.volery").read_bytes() == before
    volery.hash("half.volery", "--set", f"{FILE}=set/models/wall.obj", "--save", "wall.volery")
    assert volery.hash("wall.volery") != volery.hash("half.volery", steps=10)


def test_a_link_never_names_a_file(volery, scene):
    volery.write("box.obj", obj())
    for keys in ({FILE: "box.obj"}, {"timeline": [{"step": 1, "key": FILE, "value": "box.obj"}]}):
        assert "no file is read here" in volery.refusal("run", link({"obstacles.list": [{}], **keys}))


def test_a_saved_scene_with_damaged_or_missing_data_is_refused(volery, scene):
    saved = json.loads(volery.text("scenes", scene))
    name, text = saved["assets"].popitem()
    assert f'"{name}", whose data' in volery.refusal("run", volery.write("less.json", json.dumps(saved)))
    saved["assets"][name] = text[:-1]
    volery.write("cut.json", json.dumps(saved))
    assert f"assets.{name}: its data is cut" in volery.refusal("run", "cut.json")


def test_a_sweep_varies_a_file_and_notices_when_one_has_changed(volery, scene):
    files = ["set/models/box.obj", "set/models/wall.obj"]
    sweep = ["sweep", scene, "--set", "timeline=0", "--vary", f"{FILE}={','.join(files)}", "--warmup", 0,
             "--steps", 20, "--repeats", 1, "-o", "sweep"]
    volery.text(*sweep)
    assert [(row[FILE], row["hash"]) for row in volery.rows("sweep/runs.csv")] == [
        (file, volery.hash(scene, "--set", "timeline=0", "--set", f"{FILE}={file}", steps=20))
        for file in files]
    volery.write(files[1], obj(CUBE_POINTS * 2))
    assert "sweep" in volery.refusal(*sweep)
