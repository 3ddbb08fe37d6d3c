"""PNG files as height maps and as shapes."""
import numpy as np
import pytest
from assets import png_header, read
from PIL import Image, PngImagePlugin

SHAPE = "influences.0.file"
GREYS = np.array([[0, 51, 255], [128, 127, 200]], np.uint8)


@pytest.mark.parametrize("mode", ["L", "LA", "RGB", "RGBA", "P"])
def test_a_height_is_the_grey_over_white(volery, mode):
    Image.fromarray(GREYS).convert(mode).save(volery.folder / "hills.png")
    assert np.array_equal(read(volery, "hills.png"), (GREYS / 255).astype(np.float32))


def test_sixteen_bits_are_kept_and_gamma_is_ignored(volery):
    heights = np.random.default_rng(1).integers(0, 65536, (5, 7)).astype(np.uint16)
    gamma = PngImagePlugin.PngInfo()
    gamma.add(b"gAMA", (45455).to_bytes(4, "big"))
    Image.fromarray(heights).save(volery.folder / "hills.png", pnginfo=gamma)
    assert np.array_equal(read(volery, "hills.png"), (heights / 65535).astype(np.float32))


@pytest.mark.parametrize("mode", ["L", "RGB", "P"])
def test_dark_pixels_are_points_about_the_middle_with_y_up(volery, mode):
    Image.fromarray(GREYS).convert(mode).save(volery.folder / "logo.png")
    assert read(volery, "logo.png", SHAPE).tolist() == [[-1, 0.5, 0], [0, 0.5, 0], [0, -0.5, 0]]


def test_transparent_black_is_not_dark(volery):
    pixels = np.zeros((1, 3, 4), np.uint8)
    pixels[0, :, 3] = [0, 100, 255]
    Image.fromarray(pixels).save(volery.folder / "logo.png")
    assert read(volery, "logo.png", SHAPE).tolist() == [[1, 0, 0]]


def test_bad_pictures_are_refused_by_name_and_cause(volery):
    Image.new("L", (9, 9), 255).save(volery.folder / "white.png")
    Image.new("L", (9, 1)).save(volery.folder / "line.png")
    Image.new("L", (9, 9)).save(volery.folder / "photo.png", "JPEG")
    volery.write("cut.png", (volery.folder / "white.png").read_bytes()[:-14])
    volery.write("huge.png", png_header(100000, 100000))
    volery.write("empty.png", "")
    terrain = "obstacles.list.0.file"
    for key, name, cause in [(SHAPE, "white.png", "no dark pixels"), (terrain, "line.png", "rows, not 1"),
                             (terrain, "photo.png", "not a PNG"), (terrain, "cut.png", "cut short"),
                             (SHAPE, "huge.png", "100000 x 100000"), (SHAPE, "empty.png", "is empty"),
                             (SHAPE, "absent.png", "No such file"), (SHAPE, ".", "a folder")]:
        message = volery.refusal("run", "--set", f"{key}={name}")
        assert f"{key}: {name}: " in message and cause in message


def test_a_render_does_not_overwrite_the_scenes_picture(volery):
    Image.fromarray(GREYS).save(volery.folder / "logo.png")
    before = (volery.folder / "logo.png").read_bytes()
    volery.write("scene.json", '{"format": 2, "influences": [{"kind": "shape", "file": "logo.png"}]}')
    assert "would overwrite" in volery.refusal("render", "scene.json", "-o", "./logo.png", "--size", "32x32")
    assert (volery.folder / "logo.png").read_bytes() == before
