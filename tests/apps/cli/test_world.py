"""Lists, species and timelines in scene files, settings and tables."""
import copy
import json

import pytest

SCENE = {
    "count": 60,
    "species": [
        {"name": "sardine", "share": 2, "speed": {}},
        {"name": 'the "jack"', "speed": {"max": 4}, "separation.radius": 25},
        {}],
    "relations": [
        {"species": ["sardine", 2], "other": 'the "jack"', "avoid": True}, {}],
    "predators": {"count": 2},
    "leaders": [{"path": [[100.1, 100], [700, 500]], "species": ["sardine"]}],
    "influences": [{"radius": 300, "points": [[0, 1], [0.1, 1 / 3], [1, 0]]}],
    "obstacles": {"list": [
        {}, {"shape": "plane", "y": 20, "direction": {"y": 1}}]},
    "timeline": [
        {"step": 1, "key": "alignment.weight", "value": 0.1, "over": 5},
        {"step": 2, "key": "predators.eat", "value": True},
        {"step": 2, "key": "species.1.speed.max", "value": None},
        {"step": 3, "key": "influences.0.points", "value": [[0, 0.2], [1, 1]]},
        {"step": 3, "key": "leaders.0.species", "value": ["sardine", 2]},
        {"step": 4, "key": "obstacles.list", "value": []},
        {"step": 4, "key": "title", "value": "12"},
        {"step": 4, "key": "world.edges", "value": "wrap"},
        {"step": 5, "action": "add_boids", "x": 9, "y": 9, "count": 4,
         "species": "sardine"},
        {"step": 6, "action": "erase_boids", "id": 0}],
}


def write(volery, scene):
    return volery.write("s.json", json.dumps(scene))


def test_a_spelled_out_scene_reads_back_to_the_same_flight(volery):
    spelled = volery.text("scenes", write(volery, SCENE))
    volery.write("again.json", spelled)
    assert volery.text("scenes", "again.json") == spelled
    assert volery.hash("again.json", steps=9) == volery.hash("s.json", steps=9)
    assert [row.get("value") for row in json.loads(spelled)["timeline"]] == [
        0.1, True, None, [[0, 0.2], [1, 1]], "sardine,2", 0, "12", "wrap",
        None, None]


def test_every_built_in_scene_reads_back(volery):
    for name in (scene["name"] for scene in volery.json("scenes")):
        volery.write("again.json", volery.text("scenes", name))
        assert volery.hash("again.json") == volery.hash(name), name


def test_commands_set_values_of_every_type(volery):
    volery.text("run", write(volery, SCENE), "--steps", 9, "--save", "saved")
    now = volery.json("scenes", "saved")
    assert now["alignment"]["weight"] == 0.1 and now["predators"]["eat"]
    assert "speed" not in now["species"][1] and now["obstacles"]["list"] == []
    assert now["influences"][0]["points"] == [[0, 0.2], [1, 1]]


def test_a_flight_resumes_from_any_step_of_its_timeline(volery):
    unbroken = volery.hash(write(volery, SCENE), steps=9)
    for step in range(8):
        volery.text("run", "s.json", "--steps", step, "--save", "saved")
        assert volery.hash("saved", steps=9 - step) == unbroken


def test_settings_say_what_a_file_can(volery):
    flat = {**SCENE, "obstacles.list": SCENE["obstacles"]["list"],
            "predators.count": 2, "relations": [{"avoid": True}, {}],
            "relations.0.species": ["sardine", 2], "relations.0.other": [1]}
    del flat["obstacles"], flat["predators"]
    words = [f"--set={key}={json.dumps(value)}" for key, value in flat.items()]
    expected = volery.hash(write(volery, SCENE), steps=9)
    assert volery.hash(*words, steps=9) == expected
    assert volery.hash(*reversed(words), steps=9) == expected


@pytest.mark.parametrize("scene, named", [
    ({"influences": [{"species": ["cod"]}]}, 'unknown species "cod"'),
    ({"influences": [{"species": []}]}, "influences.0.species"),
    ({"influences": [{"species": [[1]]}]}, "influences.0.species"),
    ({"influences": [{"points": [[1, 0], [0, 1]]}]}, "influences.0.points"),
    ({"influences": [5]}, "influences.0"),
    ({"influences": {"x": 5}}, "influences"),
    ({"species": [{"dt": 2}]}, "species.0.dt"),
    ({"timeline": [{"key": "seed", "value": 2}]}, "timeline.0"),
    ({"timeline": [{"key": "pointer.point", "value": [[0, 1]]}]}, "did you"),
    ({"timeline": [{"key": "dt", "value": [1]}]}, "timeline.0.value"),
    ({"timeline": [{"key": "dt", "value": {"a": 1}}]}, "timeline.0.value"),
    ({"timeline": [{"key": "influences", "value": [{}]}]}, "timeline.0.value"),
    ({"obstacles": {"list": [{"radius": 9000}]}}, "obstacles"),
])
def test_a_faulty_record_is_refused_by_name(volery, scene, named):
    assert named in volery.refusal("run", write(volery, scene))


def test_the_longest_lists_load(volery):
    scene = {
        "count": 5, "world": {"width": 1e5, "height": 1e5},
        "obstacles.list": [{"x": i % 400 * 250, "y": i // 400 * 400}
                           for i in range(100000)],
        "timeline": [{"step": 250000 - i, "key": "count", "value": 7}
                     for i in range(250000)]}
    assert volery.json("run", write(volery, scene), "--steps", 1)["count"] == 7


def test_the_schema_describes_records_and_species_own_keys(volery):
    keys = volery.json("params", "--schema")["properties"]
    own = keys["species"]["items"]["properties"]
    assert own["speed"]["properties"]["max"] == \
        keys["speed"]["properties"]["max"]
    assert "dt" not in own
    assert "array" in keys["relations"]["items"]["properties"]["other"]["type"]
    assert {"boolean", "array", "null"} < set(
        keys["timeline"]["items"]["properties"]["value"]["type"])
    marks = {row["key"]: row["per_species"] for row in volery.json("params")}
    assert marks["speed.max"] and not marks["dt"]


def test_tracks_name_species_and_predators_in_id_order(volery):
    report = volery.json("run", write(volery, SCENE), "--steps", 6,
                         "--tracks", "t.csv")
    rows = [row for row in volery.rows("t.csv") if row["frame"] == "6"]
    ids = [int(row["id"]) for row in rows]
    assert ids == sorted(set(ids)) and ids[0] > 0 and ids[-1] == 65
    assert (report["predators"], report["count"]) == (2, len(rows) - 2)
    assert [row["species"] for row in rows[-7:]] == [
        "2", "predator", "predator", *["sardine"] * 4]
    assert 'the "jack"' in {row["species"] for row in rows}


def test_tracks_as_a_start_pass_over_the_predators(volery):
    scene = copy.deepcopy(SCENE)
    del scene["timeline"]
    volery.text("run", write(volery, scene), "--steps", 3, "--tracks", "a.csv")
    result = volery.call("run", "s.json", "--start", "a.csv", "--steps", 0,
                         "--tracks", "b.csv")
    assert "skipping 2 predator rows" in result.stderr
    before, after = ([list(row.values())[2:] for row in volery.rows(name)]
                     for name in ("a.csv", "b.csv"))
    assert before[-62:-2] == after[:60]
    assert [row[1] for row in after[60:]] == ["predator"] * 2


@pytest.mark.parametrize("cell, species", [
    ("cod", "cod"), ("COD", "cod"), ("1", "cod"), ("0.0", "0"),
    ("eel", None), ("2", None), ("", None), ("-1", None)])
def test_a_start_names_a_species_or_gives_its_index(volery, cell, species):
    volery.write("b.csv", f"x,y,vx,vy,species\n5,5,1,0,{cell}\n")
    words = ("run", "--set", "species.1.name=cod", "--start", "b.csv",
             "--steps", 0, "--tracks", "t.csv")
    if species:
        volery.text(*words)
        assert volery.rows("t.csv")[0]["species"] == species
    else:
        assert "b.csv, line 2" in volery.refusal(*words)


def test_a_start_may_hold_the_boid_that_leads(volery):
    volery.write("b.csv", "id,x,y,vx,vy\n900,5,5,1,0\n")
    assert volery.json("run", "--start", "b.csv", "--steps", 1,
                       "--set", "leaders.0.boid=900")["count"] == 1


@pytest.mark.parametrize("model", ["proportional", "reynolds", "unit", "blend"])
def test_a_scene_without_a_format_gets_its_boids_round_a_wall(volery, model):
    volery.write("wall.json", json.dumps({
        "model": model, "world": {"edges": "open"},
        "obstacles": {"list": [{"shape": "box", "x": 400, "y": 300, "width": 10, "height": 200}]},
        "influences": [{"kind": "goal", "x": 600, "y": 300, "radius": 40}]}))
    volery.json("run", "wall.json", "--count", 30, "--steps", 600, "--every", 600, "--tracks", "t.csv")
    rows = volery.rows("t.csv")
    assert sum(float(row["x"]) < 395 for row in rows[:30]) > 5
    assert all(float(row["x"]) > 405 for row in rows[30:])
