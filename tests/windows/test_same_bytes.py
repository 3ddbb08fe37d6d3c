"""The program for Windows prints and writes the bytes that the native one does."""
import base64
import json
import zlib

import pytest
from assets import obj
from program import ROOT

STORED = ROOT / "tests/stored"
OF_THE_MACHINE = ("step_ms", "simd", "threads", "seconds")


class Pair:
    def __init__(self, *sides):
        self.sides = sides

    def write(self, name, content):
        for side in self.sides:
            (side.folder / name).parent.mkdir(exist_ok=True)
            (side.folder / name).write_bytes(content)

    def prints(self, *arguments, **keywords):
        ours, theirs = (side.call(*arguments, **keywords) for side in self.sides)
        assert ours and ours == theirs
        return ours

    def reports(self, *arguments):
        ours, theirs = (json.loads(side.call(*arguments, "--json")) for side in self.sides)
        for name in OF_THE_MACHINE if isinstance(ours, dict) else ():
            ours.pop(name, None), theirs.pop(name, None)
        assert ours and ours == theirs
        return ours

    def wrote(self, *names):
        ours, theirs = (side.files() for side in self.sides)
        assert list(ours) == list(theirs) and set(names) <= set(ours)
        assert [name for name in ours if ours[name] != theirs[name]] == []


@pytest.fixture
def both(windows, native):
    return Pair(windows, native)


@pytest.mark.parametrize("command", [
    "--version", "--help", "scenes", "scenes --json", "scenes hunting", "params", "params drones --json",
    "params --schema", "params --markdown"])
def test_lists(both, command):
    both.prints(*command.split())


def test_every_built_in_scene(both, native):
    for scene in json.loads(native.call("scenes", "--json")):
        both.reports("run", scene["name"], "--steps", 4)


def test_the_stored_files(both):
    stored = sorted(path for path in STORED.glob("format-*/*") if path.suffix in (".json", ".volery"))
    assert stored
    for path in stored:
        both.write(path.name, path.read_bytes())
        both.reports("run", path.name, "--steps", 20)
    both.reports("run", (STORED / "format-1/link.txt").read_text().strip(), "--steps", 20)


@pytest.mark.parametrize("ending", ["csv", "npy", "xyz", "glb", "usda"])
@pytest.mark.parametrize("scene", ["hunting", "starlings"])
def test_tracks(both, scene, ending):
    both.reports("run", scene, "--count", 80, "--steps", 30, "--tracks", f"tracks.{ending}")
    both.wrote(f"tracks.{ending}")


def test_measures_and_curves(both):
    both.reports(
        "run", "starlings", "--count", 200, "--warmup", 20, "--steps", 40, "--measures", "m.csv",
        "--correlation", "c.csv", "--anisotropy", "a.csv")
    both.wrote("m.csv", "c.csv", "a.csv")


def test_a_checkpoint_replaces_the_one_that_it_resumes(both):
    flight = ("hunting", "--count", 5000, "--threads", 3)
    both.reports("run", *flight, "--steps", 4, "--save", "f.volery", "--checkpoint-every", 1)
    resumed = both.reports("run", "f.volery", "--steps", 3, "--save", "f.volery")
    both.wrote("f.volery")
    assert resumed["hash"] == both.reports("run", *flight, "--steps", 7)["hash"]


def test_a_link(both):
    packer = zlib.compressobj(wbits=-15)
    packed = packer.compress(b'{"model": "reynolds", "count": 37, "seed": 4000000000}') + packer.flush()
    link = "volery.html#scene=" + base64.urlsafe_b64encode(packed).decode().rstrip("=") + "&step=12"
    report = both.reports("run", link)
    assert (report["count"], report["step"]) == (37, 12)


def test_pictures_are_read_and_a_mesh_comes_in_a_saved_scene(both, native, windows):
    both.write("niveau/collines é.png", (ROOT / "docs/pictures/gallery/ring.png").read_bytes())
    hills = {"shape": "terrain", "file": "collines é.png"}
    both.write("niveau/a.json", json.dumps({"dimensions": 3, "obstacles": {"list": [hills]}}).encode())
    both.reports("run", "niveau|a.json", "--steps", 9, "--save", "a.volery")
    both.wrote("a.volery")
    both.write("cube.obj", obj().encode())
    cube = ("--set=obstacles.list.0.shape=mesh", "--set=obstacles.list.0.file=cube.obj", "--set=dimensions=3")
    assert "without Assimp" in windows.call("run", *cube, status=1)
    both.write("saved.json", native.call("scenes", *cube))
    both.reports("run", "saved.json", "--steps", 9)


def test_names_in_any_script_and_a_start_file(both):
    both.write("скворцы/鳥 🐦.json", '{"species": [{"name": "étourneau"}]}'.encode())
    both.write("скворцы/départ.csv",
               b"id,x,y,vx,vy\r\n4000000000,1.2345678901234567,2,1e-30,2\r\n7,9,4,1,0\r\n")
    both.reports(
        "run", "скворцы|鳥 🐦.json", "--start", "скворцы|départ.csv", "--steps", 9, "--tracks", "скворцы|ψ.csv")
    both.wrote("скворцы/ψ.csv")
    assert "ψαρόνι.json" in both.prints("run", "ψαρόνι.json", status=2)


def test_tracks_through_a_pipe(both):
    assert both.prints("run", "--count", 5, "--steps", 3, "--tracks", "/dev/stdout").count(b"\n") == 21


@pytest.mark.parametrize("mistake", [
    "--set vision.radus=3", "--count 99999999999", "--set dt=-1e-30", "--tracks none/t.csv", "--save .",
    "--tracks t.csv --measures ./t.csv", "--json --tracks /dev/stdout"])
def test_refusals(both, mistake):
    both.prints("run", *mistake.split(), status=2)
    both.wrote()


def test_a_sweep_and_its_second_start(both):
    sweep = ("sweep", "--count", 40, "--vary", "alignment.weight=0:2:3", "--vary", "vision.angle=90,270",
             "--repeats", 2, "--steps", 30, "--threads", 2, "-o", "études|one")
    assert both.reports(*sweep)["flown"] == 12
    assert both.reports(*sweep)["flown"] == 0
    both.wrote("études/one/runs.csv", "études/one/sweep.journal", "études/one/polarization.svg")


def test_an_analysis_of_a_file_and_of_a_folder(both):
    both.reports("run", "--count", 20, "--steps", 60, "--tracks", "t.csv")
    both.reports("analyze", "t.csv", "-o", "out|one", "--measures", "m.csv")
    for fish in range(3):
        rows = "".join(f"{frame},{frame + fish},{fish * fish + frame * frame / 50}\n" for frame in range(30))
        both.write(f"poissons/é_fish{fish}.csv", f"frame,X#wcentroid (cm),Y#wcentroid (cm)\n{rows}".encode())
    both.reports("analyze", "poissons", "--fps", 30, "-o", "out|two")
    both.wrote("out/one/report.html", "out/two/report.html", "m.csv")


@pytest.mark.parametrize("scene", ["hunting", "starlings"])
def test_pictures(both, scene):
    for side in both.sides:
        drawing = ("render", scene, "--count", 150, "--steps", 10, "--size", "240x160")
        side.call(*drawing, "-o", "p.svg")
        side.call(*drawing, "--frames", 3, "--threads", 2, "-o", "f-%d.png")
    both.wrote("p.svg", "f-0.png", "f-2.png")
