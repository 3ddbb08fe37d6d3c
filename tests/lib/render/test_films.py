"""MP4, WebM and numbered sequences, and what happens when ffmpeg fails."""
import json
import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

from drawing import attempt, command, decode, probe, render, tool

SMALL = "--size 160x120 --count 60 "


def names(folder):
    return sorted(entry.name for entry in folder.iterdir())


@pytest.mark.parametrize("name, codec, size", [
    ("-a: 'b' \"c\" %04d.MP4", "h264", "160x120"),
    ("pipe:1.WebM", "vp9", "161x121")])
def test_film_holds_the_frames_in_their_colours(tmp_path, name, codec, size):
    # So red a sky is 15 levels off if the colour matrix and its tag differ.
    look = f"--size {size} --count 60 look.background=#c02818 "
    result = attempt(name, look + "--frames 6 --steps-per-frame 8 --fps 29.97",
                     cwd=tmp_path)
    assert result.returncode == 0 and names(tmp_path) == [name], result.stderr
    stream = probe(tmp_path / name)
    assert [stream[key] for key in (
        "codec_name", "pix_fmt", "color_space", "color_primaries",
        "nb_read_frames", "r_frame_rate")] == [
            codec, "yuv420p", "bt709", "bt709", "6", "2997/100"]
    still = render(tmp_path / "a.png", look + "--steps 40")[0]
    errors = np.abs(decode(tmp_path / name) - still)
    assert np.median(errors[-1], axis=(0, 1)).max() <= 2
    assert (errors ** 2).mean(axis=(1, 2, 3)).argmin() == 5
    if codec == "h264":
        whole = (tmp_path / name).read_bytes()
        assert whole.index(b"moov") < whole.index(b"mdat")


def test_mp4_flows_through_a_named_pipe(tmp_path):
    os.mkfifo(tmp_path / "a.mp4")
    with subprocess.Popen(command(tmp_path / "a.mp4", SMALL + "--frames 3"),
                          stdout=subprocess.DEVNULL) as process:
        (tmp_path / "b.mp4").write_bytes((tmp_path / "a.mp4").read_bytes())
    assert process.returncode == 0 and len(decode(tmp_path / "b.mp4")) == 3


@pytest.mark.parametrize("name, frames, written", [
    ("f-%03d.png", 2, ["f-000.png", "f-001.png"]),
    ("%s %d.SVG", 2, ["%s 0.SVG", "%s 1.SVG"]),
    ("f%02d.png", 1, ["f00.png"]),
    ("a.b.png", 2, ["a.b-0000.png", "a.b-0001.png"]),
    ("50%done %n%20d.png", 1, ["50%done %n%20d.png"])])
def test_sequence_is_numbered_as_its_name_says(tmp_path, name, frames, written):
    folder = tmp_path / "%04d"
    folder.mkdir()
    assert attempt(folder / name, SMALL, "--frames", frames).returncode == 0
    assert names(folder) == written


@pytest.mark.parametrize("threads", [1, 3])
def test_sequence_holds_the_stills_of_its_steps(tmp_path, threads):
    look = SMALL + "look.transparent=true "
    attempt(tmp_path / "%d.png", look + f"--frames 8 --threads {threads}")
    tool("pngcheck", *(tmp_path / f"{frame}.png" for frame in range(8)))
    for frame in (0, 4, 7):
        attempt(tmp_path / "a.png", look + f"--steps {2 * frame}")
        assert np.array_equal(decode(tmp_path / f"{frame}.png", 4),
                              decode(tmp_path / "a.png", 4))
    shorter = attempt(tmp_path / "%d.png", look + "--frames 2")
    assert shorter.returncode == 2 and "2.png is left from a longer sequence" in shorter.stderr


@pytest.mark.parametrize("name, look, words", [
    ("a.gif", "look.transparent=true", "a.gif keeps the sky"),
    ("a.####.png", "", "%04d stands for a frame's number"),
    ("a##.gif", "", ""),
    ("a.png", "look.transparent=true", "")])
def test_a_setting_that_the_format_lacks_is_reported(tmp_path, name, look, words):
    result = attempt(tmp_path / name, SMALL + look, "--frames", 2)
    assert result.returncode == 0 and (words in result.stderr if words else not result.stderr)


def test_sequence_that_fails_leaves_only_whole_frames(tmp_path):
    (tmp_path / "4.png").mkdir()
    result = attempt(tmp_path / "%d.png", SMALL + "--frames 9 --threads 2")
    assert result.returncode != 0 and "4.png" in result.stderr
    assert names(tmp_path) == ["0.png", "1.png", "2.png", "4.png"]
    tool("pngcheck", *(tmp_path / f"{frame}.png" for frame in range(3)))


@pytest.fixture
def place(tmp_path):
    """An old film to be replaced, and a PATH with a script for ffmpeg."""
    old = "sizeftyp Volery video"

    def prepare(script):
        for folder in ("bin", "out"):
            (tmp_path / folder).mkdir()
        if script:
            (tmp_path / "bin/ffmpeg").write_text(f"#!/bin/sh\n{script}\n")
            (tmp_path / "bin/ffmpeg").chmod(0o755)
        (tmp_path / "out/a.mp4").write_text(old)
        return tmp_path / "out/a.mp4", {**os.environ, "PATH": tmp_path / "bin"}
    yield prepare
    assert names(tmp_path / "out") == ["a.mp4"]
    assert (tmp_path / "out/a.mp4").read_text() == old


ABLE = "case $* in *-encoders) echo ' V..... libx264 H.264'; exit; esac\n"


@pytest.mark.parametrize("script, words", [
    (None, "not on the PATH"),
    ("echo ' V..... libx264rgb H.264'", "without the libx264 encoder")])
def test_unfit_ffmpeg_is_named_before_flying(tmp_path, place, script, words):
    path, env = place(script)
    result = attempt(path, "--steps 1000000000", env=env)
    assert result.returncode == 1 and words in result.stderr
    other = attempt(tmp_path / "a.gif", SMALL + "--frames 2", env=env)
    assert other.returncode == 0


@pytest.mark.parametrize("script, words", [
    ("kill -9 $$", "signal 9"),
    ("exit 0", "ended early"),
    (f"{shutil.which('seq')} 7 100000 >&2; exit 1", "says: 7"),
    (f"{shutil.which('cat')} >/dev/null; echo no room >&2; exit 1", "no room")])
def test_ffmpeg_that_fails_leaves_the_old_film(place, script, words):
    path, env = place(ABLE + script)
    result = attempt(path, SMALL + "--frames 40", env=env)
    assert result.returncode == 1 and words in result.stderr


def test_second_interrupt_ends_an_ffmpeg_that_hangs(tmp_path, place):
    path, env = place(ABLE + f"echo $$ >pid; exec {shutil.which('sleep')} 60")
    note = tmp_path / "pid"
    with subprocess.Popen(command(path, SMALL), env=env, cwd=tmp_path) as run:
        while run.poll() is None:
            if note.exists() and note.read_text():
                run.send_signal(signal.SIGINT)
            time.sleep(0.1)
    assert run.returncode == -signal.SIGINT
    try:
        with open(f"/proc/{int(note.read_text())}/stat") as status:
            assert status.read().split()[2] in "ZX"
    except (FileNotFoundError, ProcessLookupError):
        pass  # it has been reaped too


def test_first_film_is_small_and_opens_on_a_formed_flock(tmp_path):
    script = (Path(__file__).parents[3] / "scripts/run").read_text()
    options = re.search(r'" render (--.*) -o "', script)[1]
    assert attempt(tmp_path / "a.gif", options).returncode == 0
    assert (tmp_path / "a.gif").stat().st_size < 3_000_000
    opening = attempt(tmp_path / "a.png", "--json --steps " + re.search(r"--steps (\d+)", options)[1])
    assert json.loads(opening.stdout)["polarization"] > 0.6
