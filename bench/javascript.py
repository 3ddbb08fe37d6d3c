"""Packs the JavaScript package, and has javascript.mjs time it."""
import functools
import pathlib

from .program import BUILD, ROOT, Row, call, call_json


@functools.cache
def package() -> pathlib.Path:
    call(ROOT / "scripts/make-npm")
    return BUILD / "web/package"


def measure(count: int) -> list[Row]:
    return list(call_json("node", "--no-liftoff", ROOT / "bench/javascript.mjs", package(), count))
