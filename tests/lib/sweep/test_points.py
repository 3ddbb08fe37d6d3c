"""--points: a table's rows are flown as given, read as people save them, and refused with their place."""
import json
from xml.etree import ElementTree

import pytest

SHORT = ("sweep", "--set", "model=vicsek", "--warmup", 2, "--steps", 5)
SIZES = "count,world.width,world.height\n16,4,4\n36,6,6\n64,8,8\n"


def sweep(volery, table, *more, folder="out"):
    volery.text(*SHORT, "--points", volery.write("points.csv", table), *more, "-o", folder)
    return volery.rows(f"{folder}/runs.csv")


def alone(volery, row, keys):
    settings = [word for key in (*keys, "seed") for word in ("--set", f"{key}={row[key]}")]
    return volery.hash("--set", "model=vicsek", *settings, steps=7)


def texts(volery, name):
    return [node.text for node in ElementTree.parse(volery.folder / name).findall(".//{*}text")]


def test_each_row_is_a_point_that_flies_again_alone(volery):
    rows = sweep(volery, SIZES, "--repeats", 2)
    assert [(row["count"], row["world.width"], row["world.height"]) for row in rows] == [
        (str(side * side), str(side), str(side)) for side in (4, 4, 6, 6, 8, 8)]
    assert [alone(volery, row, ("count", "world.width", "world.height")) for row in rows] == [
        row["hash"] for row in rows]
    assert len(volery.rows("out/summary.csv")) == 3
    assert "count" in texts(volery, "out/polarization.svg")


def test_a_grid_is_flown_at_each_row_with_a_curve_for_each(volery):
    rows = sweep(volery, SIZES, "--vary", "noise.amount=0:3:4")
    assert [(row["count"], row["world.height"], row["noise.amount"]) for row in rows] == [
        (str(side * side), str(side), noise) for side in (4, 6, 8) for noise in "0123"]
    assert alone(volery, rows[6], ("count", "world.width", "world.height", "noise.amount")) == rows[6]["hash"]
    assert {"count = 16", "count = 36", "count = 64"} <= set(texts(volery, "out/binder_cumulant-curves.svg"))


def test_a_ramp_at_a_row_is_the_ramp_of_that_scene(volery):
    ramp = ("--vary", "noise.amount=1,2", "--ramp")
    rows = sweep(volery, "count,world.width\n16,4\n36,6\n", *ramp)
    volery.text(*SHORT, "--count", 36, "--set", "world.width=6", *ramp, "-o", "one")
    assert [row["hash"] for row in rows[4:]] == [row["hash"] for row in volery.rows("one/runs.csv")]


def test_repeated_values_are_kept_and_plotted_by_row(volery):
    rows = sweep(volery, "count,noise.amount\n20,1\n20,2\n20,1\n")
    assert rows[0] == rows[2] != rows[1]
    assert "row" in texts(volery, "out/polarization.svg")


def test_rows_may_differ_in_model_and_leave_a_key_at_its_default(volery):
    table = volery.write("models.csv",
                         "model,count,cohesion.weight\nvicsek,10,null\nblend,20,0.5\nvicsek,30,null\n")
    volery.text("sweep", "--points", table, "--warmup", 0, "--steps", 5, "-o", "out")
    assert volery.rows("out/runs.csv")[1]["hash"] == volery.hash(
        "--set", "model=blend", "--count", 20, "--set", "cohesion.weight=0.5")
    assert json.loads(volery.read("out/scene-vicsek.json"))["count"] == 10


@pytest.mark.parametrize("table", [
    "\ufeffSizes\r\n\r\nCount;Noise.amount;noise.kind\r\n20;0,5;Angular\r\n;;\r\n30;0,25;vectorial\r\n",
    ",count,noise.amount,noise.kind\n0,20.0,5e-1,angular\n1,30.0,0.25,vectorial\n",
    '"count" "noise.amount" "noise.kind"\n"1" 20 0.5 "angular"\n"2" 30 0.25 "vectorial"\n',
    "count\tnoise.amount\tnoise.kind\n20\t0.5\tangular\n30\t0.25\tvectorial".encode("utf-16"),
], ids=["spreadsheet", "pandas", "R", "utf-16"])
def test_tables_as_programs_save_them_are_the_same_sweep(volery, table):
    plain = sweep(volery, "count,noise.amount,noise.kind\n20,0.5,angular\n30,0.25,vectorial\n", folder="a")
    assert sweep(volery, table) == plain


@pytest.mark.parametrize("table, more, message", [
    ("", (), "points.csv: found no header"),
    ("count\n", (), "points.csv has no points"),
    ("16,4\n36,6\n", (), "line 1 is not a header of keys"),
    ("cuont\n16\n", (), 'did you mean "count"'),
    ("count,world.widht\n16,4\n", (), 'line 1, column 2: unknown key "world.widht"'),
    ("count,count\n1,2\n", (), "column 2: count comes twice"),
    ("count,seed\n1,2\n", (), "--repeats N flies N seeds"),
    ("count,world.width\n16,4\n36,\n", (), "line 3, column 2 (world.width): \"\" is empty"),
    ("count,world.width\n16,4\n36\n", (), "line 3, column 2"),
    ("count,,world.width\n16,3,4\n", (), "in a column without a key"),
    ("count\n16\nmany\n", (), "line 3, column 1 (count): \"many\" is not a finite number"),
    ("count\n16\n2.5\n", (), "line 3, column 1: count"),
    ("count,look.trails\n16,0\n36,0.5\n", (), "--points: look.trails"),
    (SIZES, ("--count", 5), "count is given to both --count and --points"),
    (SIZES, ("--vary", "count=1,2"), "count is given to both --points and --vary"),
    ("noise.amount\n1\n2\n", ("--ramp",), "--ramp needs a key to ramp"),
    (SIZES, ("--repeats", 400000), "1200000 runs"),
])
def test_a_bad_table_is_refused_before_anything_is_written(volery, table, more, message):
    volery.write("points.csv", table)
    assert message in volery.refusal(*SHORT, "--points", "points.csv", *more, "-o", "out")
    assert volery.files() == ["points.csv"]


def test_every_row_is_checked_as_a_whole_scene(volery):
    table = volery.write("points.csv", "speed.min,speed.max\n1,2\n3,2\n1,3\n")
    assert "at speed.min=3, speed.max=2" in volery.refusal("sweep", "--points", table, "-o", "out")
    assert volery.files() == ["points.csv"]


def test_a_folder_resumes_only_the_same_table(volery):
    sweep(volery, "count,world.width\n16,4\n36,6\n")
    assert volery.json(*SHORT, "--points", "points.csv", "-o", "out")["flown"] == 0
    grid = ("--vary", "count=16,36", "--vary", "world.width=4,6")
    assert "different sweep" in volery.refusal(*SHORT, *grid, "-o", "out")
    volery.write("points.csv", "count,world.width\n16,4\n36,7\n")
    assert "different sweep" in volery.refusal(*SHORT, "--points", "points.csv", "-o", "out")


def test_the_table_is_never_replaced_by_a_result(volery):
    table = volery.write("summary.csv", SIZES)
    assert "summary.csv" in volery.refusal(*SHORT, "--points", table, "-o", ".")
    assert volery.read(table) == SIZES
