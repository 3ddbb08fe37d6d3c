"""Explorer links as scenes, and `volery explore`."""
import base64
import json
import pathlib
import shutil
import urllib.parse
import zlib

import pytest

SCENE = {"count": 30, "timeline": [
    {"step": 2, "action": "scare", "x": 400, "y": 300}]}


def pack(data):
    packer = zlib.compressobj(wbits=-15)
    packed = packer.compress(data) + packer.flush()
    return base64.urlsafe_b64encode(packed).decode()


def link(scene=SCENE, ending=""):
    letters = pack(json.dumps(scene).encode())
    return f"https://example.org/volery.html#scene={letters}{ending}"


@pytest.fixture
def scene(volery):
    return volery.write("scene.json", json.dumps(SCENE))


@pytest.mark.parametrize("ending, options, step", [
    ("&step=7", [], 7), ("&step=7", ["--steps", 3], 10), ("&step=0", [], 0),
    ("&amp;controls=count&amp;step=7", [], 7), ("", [], 1000)])
def test_a_links_step_is_flown_first(volery, scene, ending, options, step):
    report = volery.json("run", link(ending=ending), *options)
    assert report["step"] == step
    assert report["hash"] == volery.hash(scene, steps=step)


@pytest.mark.parametrize("whole", [link(ending="&step=7"), link(), "#scene=ring"],
                         ids=["step", "scene", "name"])
@pytest.mark.parametrize("punctuation", [".", ").", ","])
def test_punctuation_after_a_link_is_ignored(volery, whole, punctuation):
    assert volery.hash(whole + punctuation, steps=3) == volery.hash(whole, steps=3)


def test_strokes_are_added_to_the_timeline(volery):
    # One decimal and two axes; scare after 3 steps at (+3000, +5); add_obstacle after 1 more at (-1, +0).
    strokes = bytes([1, 2, 3 * 8 + 0, 0xf0, 0x2e, 10, 1 * 8 + 2, 1, 0])
    noted = {**SCENE, "$explorer": {"scripted": 1}}
    assert json.loads(volery.text("scenes", link(noted, f"&strokes={pack(strokes)}")))["timeline"] == [
        *SCENE["timeline"],
        {"step": 3, "action": "scare", "x": 300, "y": 0.5},
        {"step": 4, "action": "add_obstacle", "x": 299.9, "y": 0.5}]


@pytest.mark.parametrize("strokes", [
    [], [13, 2], [0, 4], [0, 2, 7, 0, 0],
    [0, 2, 0, 0], [0, 2, 0, 0, 128], [0, 2, 0, 0, *[255] * 7, 1]], ids=str)
def test_damaged_strokes_are_refused(volery, strokes):
    assert "damaged" in volery.refusal("run", link(ending=f"&strokes={pack(bytes(strokes))}"))


def test_rows_and_pictures_begin_at_the_links_step(volery, scene):
    at_seven = link(ending="&step=7")
    volery.text(
        "run", at_seven, "--steps", 6, "--every", 5, "--measures", "m.csv")
    assert [row["step"] for row in volery.rows("m.csv")] == ["7", "10", "13"]
    volery.text("render", at_seven, "--size", "80x60", "-o", "a.png")
    volery.text(
        "render", scene, "--steps", 7, "--size", "80x60", "-o", "b.png")
    first, second = (volery.folder / name for name in ("a.png", "b.png"))
    assert first.read_bytes() == second.read_bytes()


def test_a_link_never_names_a_file(volery):
    volery.write("mine", "{}")
    assert 'no scene called "mine"' in volery.refusal("run", "#scene=mine")
    assert "#scene=" in volery.refusal("run", "https://example.org/a.json")


def test_a_link_cut_anywhere_is_refused(volery):
    whole = link().rstrip("=")
    for length in range(whole.index("=") + 1, len(whole), 3):
        assert "cut short" in volery.refusal("run", whole[:length])


@pytest.fixture
def folder(volery, monkeypatch):
    """The program with a stand-in for the page, and no browser."""
    folder = volery.folder / "a #1 $place" / "bin"
    folder.mkdir(parents=True)
    volery.path = shutil.copy(volery.path, folder)
    (folder / "volery.html").write_text("<title>Volery</title>")
    for variable in ("BROWSER", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("TMPDIR", str(volery.folder))
    return folder


def test_without_a_browser_the_address_is_printed(volery, folder):
    page = (folder / "volery.html").as_uri()
    assert volery.text("explore") == f"{page}\n"
    assert volery.text("explore", "ring") == f"{page}#scene=ring\n"
    assert "open this address" in volery.call("explore").stderr
    address = volery.text("explore", link(ending="&step=4"), "--seed", 9)
    assert volery.hash(address.strip(), steps=0) == volery.hash(
        link(), "--seed", 9, steps=4)
    assert "vision.radius" in volery.refusal(
        "explore", "--set", "vision.radius=-1")


@pytest.mark.parametrize("ending, kept", [
    ("&step=4&paused", "&step=4&paused"), ("&paused.", "&paused"),
    ("&amp;paused&amp;step=2", "&step=2&paused"),
    ("&step=4&pausedly", "&step=4")])
def test_the_address_keeps_a_links_pause(volery, folder, ending, kept):
    assert volery.text("explore", f"#scene=ring{ending}").endswith(f"#scene=ring{kept}\n")


def test_a_file_saved_in_flight_opens_as_it_was_left(volery, folder):
    notes = {"step": 9, "paused": True, "scripted": 1, "setup": {"count": 31}}
    saved = volery.write("saved.json", json.dumps({**SCENE, "$explorer": notes}))
    address = volery.text("explore", saved).strip()
    assert address.endswith("&step=9&paused")
    assert volery.hash(address, steps=0) == volery.hash(saved, steps=9)
    letters = address.split("#scene=")[1].split("&")[0]
    packed = zlib.decompress(base64.urlsafe_b64decode(letters + "=="), wbits=-15)
    assert json.loads(packed)["$explorer"] == notes


def test_the_address_keeps_the_strokes_on_a_built_in_scene(volery, folder):
    given = f"#scene=flocking&strokes={pack(bytes([1, 2, 3 * 8 + 0, 0xf0, 0x2e, 10]))}"
    address = volery.text("explore", given).strip()
    assert volery.hash(address, steps=9) == volery.hash(given, steps=9) != volery.hash("flocking", steps=9)


def test_the_page_is_found_where_it_is_installed(volery, folder):
    installed = folder.parent / "share" / "volery" / "volery.html"
    installed.parent.mkdir(parents=True)
    (folder / "volery.html").rename(installed)
    assert volery.text("explore") == f"{installed.as_uri()}\n"
    installed.unlink()
    result = volery.call("explore")
    assert result.returncode == 1
    assert "scripts/run explore" in result.stderr


def test_a_browser_is_given_the_scene(volery, folder, monkeypatch):
    opener = folder / "xdg-open"
    opener.write_text('#!/bin/sh\nprintf %s "$1" > opened\n')
    opener.chmod(0o755)
    monkeypatch.setenv("BROWSER", str(opener))
    assert volery.call("explore", "ring").stderr == ""
    assert volery.read("opened").endswith("/bin/volery.html#scene=ring")

    monkeypatch.delenv("BROWSER")
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.setenv("DISPLAY", "none")
    assert volery.call("explore", "mill").stderr == ""
    copy = urllib.parse.unquote(volery.read("opened")[len("file://"):])
    assert 'content="#scene=mill"' in pathlib.Path(copy).read_text()
