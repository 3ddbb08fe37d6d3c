"""The table of what the benchmark times."""
import argparse
import functools
from dataclasses import dataclass
from typing import Callable, Iterator

from . import blender, film_memory, fitting, flights, frame, growth, inside, javascript, meshes
from .builds import other_build
from .peers import compare
from .program import VOLERY, Row, call_json

Round = dict[str, list[Row]]


@dataclass
class Job:
    """The cases that one call times together."""
    cases: tuple[str, ...]
    run: Callable[[], Round]
    least_rounds: int = 3
    headline: bool = False

    @property
    def name(self) -> str:
        return " ".join(self.cases)

    def is_named(self, name: str) -> bool:
        """`peers` names `peers/numba` and the like."""
        return any(name in (case, case.partition("/")[0]) for case in self.cases)


def single(case: str, run: Callable[[], list[Row]], least_rounds: int = 3, headline: bool = False) -> Job:
    return Job((case,), lambda: {case: run()}, least_rounds, headline)


def all_jobs(options: argparse.Namespace) -> Iterator[Job]:
    count = options.count

    def volery_bench(cases: str, *more: object) -> Round:
        return dict(call_json(VOLERY, "bench", "--case", cases, "--count", count, "--json", "--repeats", 1,
                              *more)["cases"])

    def of_the_program(*cases: str) -> Job:
        return Job(cases, lambda: volery_bench(",".join(cases)))

    yardstick = ("--yardstick", options.yardstick) if options.yardstick else ()
    if options.against:
        other = other_build(options.against)
        for name, flight in flights.compared_flights(count).items():
            yield single(f"against/{name}", functools.partial(flights.against, other, flight), headline=True)
    if options.yardstick:
        yield single("yardstick", lambda: volery_bench("standard", "--simd", "auto", *yardstick)["standard"])
    yield single("standard", lambda: flights.standard(count), headline=True)
    yield single("scaling", lambda: flights.scaling(count), headline=True)
    for peer in compare.available():
        # Yuka and Mesa take seconds for a step, and only their order of magnitude matters.
        yield single(f"peers/{peer.__name__}", functools.partial(compare.fly, peer, count),
                     least_rounds=1 if peer in (compare.yuka, compare.mesa) else 3,
                     headline=peer in (compare.numba, compare.scipy))
    # These share one run of the baseline.
    yield of_the_program("measures", "draw", "export", "vicsek")
    for case in ("threads", "world", "models", "density", "counts", "clump", "sparse", "wide", "correlation",
                 "sweep"):
        yield of_the_program(case)
    yield single("frame", lambda: frame.measure(count))
    yield single("device/standard",
                 lambda: volery_bench("standard", "--device", "opencl", *yardstick)["standard"])
    yield single("device/counts", lambda: volery_bench("device", "--device", "opencl")["device"],
                 least_rounds=1)
    yield single("meshes", meshes.measure)
    yield single("profile", lambda: inside.profile(count))
    yield single("lanes", lambda: inside.lanes(count))
    yield single("javascript", lambda: javascript.measure(count))
    yield single("blender", lambda: blender.measure(3 * count // 10))
    # Peak memory hardly varies, and growth has only to tell a ratio of 10 from one of 100.
    yield single("memory/films", lambda: film_memory.measure(film_memory.FILMS), least_rounds=1)
    yield single("memory/tracks", lambda: film_memory.measure(film_memory.TRACKS), least_rounds=1)
    yield single("fit", fitting.measure, least_rounds=1)
    yield single("growth/sizes", lambda: growth.measure(count), least_rounds=1)
    yield single("growth/ranges", growth.measure_ranges)
