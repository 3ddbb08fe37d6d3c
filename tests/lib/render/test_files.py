"""The files that `volery render` writes, and those that it refuses to."""
import json
import os
import re
import resource
import signal
import subprocess
import time

import numpy as np
import pytest

from drawing import attempt, command, decode, inked, render, tool
from program import Program


def delays(path):
    info = tool("gifsicle", "--info", path).decode()
    return [round(100 * float(seconds))
            for seconds in re.findall(r"delay ([\d.]+)s", info)]


@pytest.mark.parametrize("size", ["1x1", "333x77", "8192x2"])
def test_files_of_any_size_are_valid(tmp_path, size):
    for name, checker in (("a.PNG", ["pngcheck"]),
                          ("a b'.gif", ["gifsicle", "--info"])):
        frames = render(tmp_path / name, f"--steps 5 --frames 1 --size {size}")
        tool(*checker, tmp_path / name)
        assert f"{frames.shape[2]}x{frames.shape[1]}" == size


def test_film_ends_on_the_flight_that_run_flies(tmp_path):
    result = attempt(tmp_path / "a.gif", "--steps 10 --frames 5 "
                     "--steps-per-frame 3 --size 80x60 --json")
    flown = Program().json("run", "--steps", 22)
    assert json.loads(result.stdout)["hash"] == flown["hash"]
    assert len(decode(tmp_path / "a.gif")) == 5


@pytest.mark.parametrize("sky", ["#0b1020", "#ffffff"])
def test_gif_frame_is_close_to_the_still_of_that_step(tmp_path, sky):
    look = f"look.background={sky} "
    film = render(tmp_path / "a.gif", look + "--frames 4 --steps-per-frame 20")
    still = render(tmp_path / "a.png", look + "--steps 60")[0]
    error = np.abs(film[-1] - still).max(axis=-1)
    background = (still == tuple(bytes.fromhex(sky[1:]))).all(axis=-1)
    assert (error[background] == 0).all()
    assert error[~background].mean() < 10
    info = tool("gifsicle", "--info", tmp_path / "a.gif").decode()
    assert "loop forever" in info and "local color table" not in info


def test_gif_sky_gradient_has_no_bands(tmp_path):
    look = ("--steps 0 --count 0 --size 20x400 --frames 1 "
            "look.background=#5068a8 look.horizon=#ffb070 look.box=false")
    film, still = (render(tmp_path / name, look) for name in ("a.gif", "a.png"))
    assert np.abs(film - still).max() <= 2


@pytest.mark.parametrize("fps, hundredths", [
    (25, 120), (30, 100), (50, 60), (0.5, 6000), (23.976, 125)])
def test_gif_keeps_time_at_any_rate_it_can_hold(tmp_path, fps, hundredths):
    render(tmp_path / "a.gif", f"--frames 30 --fps {fps} --size 80x60")
    found = delays(tmp_path / "a.gif")
    assert sum(found) == hundredths and min(found) >= 2
    assert max(found) - min(found) <= 1


@pytest.mark.parametrize("name, options, words", [
    ("a.jpg", "", ".png, .svg, .gif, .webm or .mp4"),
    ("a.gif", "--fps 60", "50"),
    ("a.gif", "--fps 0.001", "--fps"),
    ("a.gif", "--frames 0", "--frames"),
    ("a.mp4", "--size 333x76", "334x76"),
    ("a.mp4", "--size 334x77", "334x78"),
    ("a.svg", "--count 50001", "50000"),
    ("a.png", "--size 8193x10", "8192"),
    ("a.png", "look.trails=1", "look.trails")])
def test_bad_request_is_refused_before_flying(tmp_path, name, options, words):
    path = tmp_path / name
    if path.suffix == ".jpg":
        path.write_text("kept")
    else:
        assert attempt(path, "--steps 0 --frames 1 --size 16x16").returncode == 0
    old = path.read_bytes()
    result = attempt(path, "--steps 1000000000 " + options)
    assert result.returncode == 2 and words in result.stderr
    assert path.read_bytes() == old and list(tmp_path.iterdir()) == [path]


def test_missing_folder_is_refused_before_flying(tmp_path):
    result = attempt(tmp_path / "none" / "a.gif", "--steps 1000000000")
    assert result.returncode == 2 and "a.gif" in result.stderr


@pytest.mark.parametrize(
    "name", ["a.png", "a.svg", "a.gif", "a.mp4", "a.webm"])
def test_old_file_survives_a_failed_write(tmp_path, name):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))
    path = tmp_path / name
    assert attempt(path, "--steps 0 --frames 1 --size 16x16").returncode == 0
    old = path.read_bytes()
    result = attempt(path, "--steps 20 --frames 1", preexec_fn=limit_files)
    assert result.returncode == 1 and name in result.stderr
    assert "File too large" in result.stderr
    assert path.read_bytes() == old and list(tmp_path.iterdir()) == [path]


def has_written(process, path):
    """Only a temporary file that ffmpeg writes has a name to look for."""
    if path.suffix == ".mp4":
        return any(entry.stat().st_size for entry in path.parent.iterdir())
    with open(f"/proc/{process.pid}/io") as traffic:
        return "wchar: 0\n" not in traffic.read()


@pytest.mark.parametrize("name", ["a.gif", "a.mp4"])
def test_interrupt_leaves_a_valid_shorter_film(tmp_path, name):
    path = tmp_path / name
    words = command(path, "--frames 100000 --size 200x150")
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True,
                          start_new_session=True) as process:
        # Bytes on the disk long before the end show that frames are streamed.
        while process.poll() is None and not has_written(process, path):
            time.sleep(0.01)
        os.killpg(process.pid, signal.SIGINT)  # as a terminal does
        message = process.communicate()[1]
    assert list(tmp_path.iterdir()) == [path]
    frames = decode(path)
    assert process.returncode == 130 and inked(frames[-1]).any()
    assert f"holds {len(frames)} of 100000 frames" in message
