"""`volery devices` and --device, as a user meets them."""
import os
import subprocess

import pytest
from program import VOLERY

DEVICE = ("--device", "opencl")
TIMINGS = ("step_ms", "device", "seconds", "threads")


@pytest.fixture
def no_platform(tmp_path):
    (tmp_path / "vendors").mkdir()
    return {**os.environ, "OCL_ICD_VENDORS": str(tmp_path / "vendors")}


def results(report):
    return {key: value for key, value in report.items() if key not in TIMINGS}


def test_a_run_reports_its_device_and_the_results_of_the_cpu(volery):
    devices = volery.json("devices")
    assert any(device["exact"] for device in devices) and "exact: " in volery.text("devices")
    on_cpu, on_device = (volery.json("run", "--steps", 50, *more) for more in ((), DEVICE))
    assert on_cpu["device"] == "cpu" and on_device["device"] in [device["name"] for device in devices]
    assert results(on_device) == results(on_cpu)


def test_files_are_those_of_the_cpu(volery):
    for name in ("cpu", "opencl"):
        volery.text("run", "--steps", 20, "--tracks", f"{name}.csv", "--save", f"{name}.volery",
                    "--device", name)
        volery.text("render", "--steps", 20, "--size", "200x150", "-o", f"{name}.png", "--device", name)
        volery.text("sweep", "--vary", "alignment.weight=0.5,1", "--warmup", 10, "--steps", 10, "-o", name,
                    "--device", name)
    for ending in (".csv", ".volery", ".png", "/runs.csv"):
        on_cpu, on_device = (volery.folder / f"{name}{ending}" for name in ("cpu", "opencl"))
        assert on_cpu.read_bytes() == on_device.read_bytes()


def test_the_benchmark_checks_the_hashes(volery):
    report = volery.json("bench", "--case", "device", "--count", 200, "--steps", 30, "--repeats", 1, *DEVICE)
    rows = [row for row in report["cases"]["device"] if row["name"] == "device"]
    assert [(row["count"], row["same_hash"]) for row in rows] == [(200, True), (2000, True), (8000, True)]


@pytest.mark.parametrize("scene, named", [
    (["cave"], "obstacles.list.0.shape is mesh"),
    (["--set", "influences.0.kind=path", "--set", "influences.0.path=[[0,0],[90,90]]"],
     "influences.0.kind is path"),
    (["--set", "perch.share=0.5", "--set", "obstacles.layout=rocks"], "perch.share")])
def test_what_it_cannot_fly_is_refused_by_name(volery, scene, named):
    message = volery.refusal("run", *scene, *DEVICE)
    assert named in message and "use the device cpu" in message


@pytest.mark.parametrize("choice, advice",
                         [("cuda", "use cpu, gpu, opencl or an index"), ("99", "no device 99")])
def test_a_wrong_device_is_refused(volery, choice, advice):
    assert advice in volery.refusal("run", "--device", choice)


def test_gpu_never_means_a_processor(volery):
    has_gpu = any(device["type"] == "gpu" and device["exact"] for device in volery.json("devices"))
    result = volery.call("run", "--steps", 1, "--device", "gpu")
    assert (result.returncode == 0) == has_gpu
    assert has_gpu or "--device: " in result.stderr


def test_without_a_platform_only_the_device_fails(volery, no_platform):
    result = volery.call("run", "--tracks", "tracks.csv", *DEVICE, env=no_platform)
    assert result.returncode == 1 and "finds no platform" in result.stderr
    assert volery.files() == ["vendors"]
    assert volery.text("devices", "--json", env=no_platform).strip() == "[]"
    volery.text("run", "--steps", 1, env=no_platform)


def test_the_program_does_not_link_opencl():
    assert "OpenCL" not in subprocess.run(["ldd", VOLERY], check=True, text=True, capture_output=True).stdout
