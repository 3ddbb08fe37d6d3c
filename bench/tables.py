"""The tables of the manual. Each is made from one case, and has that case's name in its page."""
from typing import Callable, Iterable, Sequence

from .film_memory import FRAMES
from .results import Figure, Results, Trial, rounded

RATE = "million boid-steps a second"
# In src/models/flocking.h: 2 for the offset, 3 for the distance, 6 for the cone, 2 tests and 5 sums.
OPERATIONS_PER_PAIR = 18


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [f"| {' | '.join(map(str, row))} |" for row in (headings, *rows)]
    return "\n".join([lines[0], "|---" * len(headings) + "|", *lines[1:]])


def label(trial: Trial) -> str:
    return f"`{trial['name']}`"


def standard(results: Results) -> str:
    trials = results.trials("standard")
    return f"The machine: {results.machine}.\n\n" + table(
        ["instruction set", "threads", RATE, "times the baseline", "neighbours at the end"],
        [[f"`{trial['simd']}`" if trial["simd"] else "the baseline", trial["threads"], trial.rate / 1e6,
          trial.rate / trials[0].rate, trial.figure("mean_neighbors")]
         for trial in trials])


def scaling(results: Results) -> str:
    trials = results.trials("scaling")
    return table(["boids", "threads", "steps a second", "time for a boid"],
                 [[f"{trial['count']:,}", trial["threads"], trial.rate / trial["count"],
                   trials[0].rate / trial.rate] for trial in trials])


def counts(results: Results) -> str:
    trials = results.trials("counts")
    return table(["boids", "threads", RATE, "time for a boid", "bytes for a boid"],
                 [[f"{trial['count']:,}", trial["threads"], trial.rate / 1e6, trial.figure("per_boid_ratio"),
                   trial.figure("bytes_per_boid")] for trial in trials]
                 ) + (f"\n\nWith the largest flock, the whole process holds "
                      f"{trials[-1].figure('resident_per_boid')} bytes of resident memory for a boid.")


def threads(results: Results) -> str:
    trials = results.trials("threads")
    return table(["boids", "threads", "gain in speed"],
                 [[f"{more['count']:,}", f"{more['threads']} against {fewer['threads']}", more.figure("gain")]
                  for fewer, more in zip(trials[::2], trials[1::2])])


def density(results: Results) -> str:
    return table(["area for a boid", "neighbours", RATE, "nanoseconds for a pair"],
                 [[trial.figure("area_per_boid"), trial.figure("pairs_per_boid"), trial.rate / 1e6,
                   trial.figure("ns_per_pair")] for trial in results.trials("density")])


def javascript(results: Results) -> str:
    trials = results.trials("javascript")
    times = [[trial["name"], f"{trial['count']:,}", f"{100 * trial.figure('steps').mean:.1f} %"]
             for trial in trials if trial["steps"]]
    sizes = [[trial["name"], rounded(trial["bytes"] / 1000)] for trial in trials if trial["bytes"]]
    return (table(["call", "boids", "time, against a bare step"], times) + "\n\n"
            + table(["file", "KB, gzipped"], sizes))


def against_standard(*cases: str) -> Callable[[Results], str]:
    def make(results: Results) -> str:
        rows = []
        for case in cases:
            usual, *others = results.trials(case)
            rows += [[label(trial), f"{trial['count']:,}", trial["threads"], trial.figure("pairs_per_boid"),
                      trial.rate / 1e6, usual.rate / trial.rate,
                      trial.figure("per_pair_ratio") if trial["per_pair_ratio"] and case != "sparse" else ""]
                     for trial in others]
        return table(["flight", "boids", "threads", "boids in view", RATE, "time for a boid",
                      "time for a pair"], rows)
    return make


def vicsek(results: Results) -> str:
    baseline, trial = results.trials("vicsek")
    return (f"`vicsek` at density 3 and noise 2 flies {trial.rate / 1e6} {RATE} on one thread, which is "
            f"{trial.rate / baseline.rate} times the baseline's rate.")


def beside_a_step(case: str, heading: str) -> Callable[[Results], str]:
    def make(results: Results) -> str:
        baseline, *trials = results.trials(case)
        return table([heading, "threads", "milliseconds", "share of a step of the baseline"],
                     [[label(trial), trial["threads"], trial.figure("milliseconds"),
                       baseline.rate / trial.rate] for trial in trials])
    return make


def correlation(results: Results) -> str:
    trial = results.trials("correlation")[1]
    return (f"For {trial['count']:,} birds of `spin` in 3D it takes {trial.figure('milliseconds')} ms, "
            f"or as long as {trial.figure('share_of_step')} of their steps.")


def sweep(results: Results) -> str:
    _, two, more = results.trials("sweep")
    return (f"A sweep of {two['runs']:,} runs of 100 particles is {two.figure('gain')} times as fast on two "
            f"threads as on one. One of {more['runs']:,} runs takes "
            f"{more.figure('memory_ratio')} times the memory.")


def frame(results: Results) -> str:
    shares = ("fill", "fill_again", "take", "restore", "index")
    return table(["flight", "boids", "instruction set", "matrices", "again", "snapshot", "restore",
                  "first find", "nanoseconds for a later find"],
                 [[trial["name"], f"{trial['count']:,}", f"`{trial['simd']}`",
                   *(rounded(trial.figure(share).mean * 100) + " %" for share in shares),
                   rounded(trial.figure("find_ns").mean)] for trial in results.trials("frame")])


def peers(results: Results) -> str:
    trials = sorted(results.trials("peers"), key=lambda trial: (-trial["count"], -trial.rate.mean))
    search = [trial for trial in trials if trial["name"] == "LAMMPS"]

    def row(trial: Trial, unit: float) -> list[object]:
        own = trial.figure("volery_rate")
        return [f"{trial['name']} {trial['version']}", f"{trial['count']:,}", trial["threads"],
                f"{trial['mean_neighbors']:.2f}", f"{trial['volery_neighbors']:.2f}",
                trial.rate * unit, rounded(own.mean * unit), own / trial.rate]

    def headings(unit: str) -> list[str]:
        return ["peer", "boids", "threads", "its neighbours", "Volery's", unit, "Volery's",
                "Volery is faster by"]

    return "\n\n".join([
        table(headings(RATE), [row(trial, 1e-6) for trial in trials if trial not in search]),
        table(headings("million pairs a second"),
              [row(trial, trial["mean_neighbors"] / 1e6) for trial in search])])


def profile(results: Results) -> str:
    return table(["stage", "per cent of the time"],
                 [[trial["name"], trial.figure("share") * 100] for trial in results.trials("profile")])


def lanes(results: Results) -> str:
    def row(trial: Trial) -> list[object]:
        tested, true = trial.figure("lane_pairs_per_boid"), trial.figure("pairs_per_boid")
        peak = trial.figure("operations_per_second") / 1e9

        def at_the_limit(pairs: Figure) -> Figure:
            operations = pairs * OPERATIONS_PER_PAIR / int(trial["lanes"])
            return operations / peak / trial.figure("ns_per_boid") * 100

        return [label(trial), tested, true / tested * 100, peak, at_the_limit(tested), at_the_limit(true)]

    return table(["instruction set", "lane-pairs for a boid", "per cent that are true pairs",
                  "peak vector operations a nanosecond", "the lane-pairs at that peak, in per cent of a step",
                  "the true pairs alone"], map(row, results.trials("lanes")))


def blender(results: Results) -> str:
    return table(["Blender", "flock", "boids", "a step, ms", "the add-on, in steps",
                  "Geometry Nodes, in steps", "to a baked frame, ms", "at worst", "MB for a baked frame"],
                 [[trial["version"], trial["name"], f"{trial['count']:,}", trial.figure("step"),
                   trial.figure("own") / trial.figure("step"), trial.figure("nodes") / trial.figure("step"),
                   trial.figure("seek"), trial.figure("worst_seek"), trial.figure("frame_megabytes")]
                  for trial in results.trials("blender")])


def growth(results: Results) -> str:
    return f"The machine: {results.machine}.\n\n" + table(
        ["input", "size", "seconds", "time over a tenth's", "MB", "memory over a tenth's"],
        [[trial["name"], f"{trial['size']:,}", rounded(trial.figure("seconds").mean),
          trial.figure("time_ratio"), rounded(trial.figure("megabytes").mean),
          rounded(trial.figure("memory_ratio").mean)] for trial in results.trials("growth/sizes")])


def device(results: Results) -> str:
    *_, baseline, own = results.trials("device/standard")
    trials = [trial for trial in results.trials("device/counts") if trial["name"] != "baseline"]
    return (f"The standard workload runs at {own.rate / 1e6} {RATE}, "
            f"{own.rate / baseline.rate} times the baseline. Over its first 20 steps:\n\n") + table(
        ["boids", RATE, "time for a boid", "times the CPU's time", "bytes for a boid",
         "of them on the device", "the CPU's hash"],
        [[f"{trial['count']:,}", trial.rate / 1e6, trials[1].rate / trial.rate, cpu.rate / trial.rate,
          trial.figure("bytes_per_boid"), trial.figure("device_bytes_per_boid"),
          "yes" if trial["same_hash"] else "no"] for cpu, trial in zip(trials[::2], trials[1::2])])


def meshes(results: Results) -> str:
    return table(["triangles", "time over open water's", "the same, turning", "seconds until ready",
                  "peak MB", "MB kept"],
                 [[f"{trial['triangles']:,}", *map(trial.figure, (
                     "step_ratio", "turning_ratio", "ready_seconds", "peak_megabytes", "kept_megabytes"))]
                  for trial in results.trials("meshes")])


def fit(results: Results) -> str:
    trial = results.trials("fit")[0]
    return (f"On two threads, a fit of six parameters of `flocking` to 100 animals in {trial['frames']} "
            f"frames takes {trial.figure('seconds')} s.\nEach of its {trial['flights']:,} flights costs "
            f"{trial.figure('time_ratio')} times as much as one that is not measured.")


def ranges(results: Results) -> str:
    return table(["search", "boids", "steps", "seconds", "control", "time over the control's"],
                 [[trial["name"], f"{trial['count']:,}", trial["steps"],
                   rounded(trial.figure("seconds").mean), trial["control"], trial.figure("time_ratio")]
                  for trial in results.trials("growth/ranges")])


def memory(case: str) -> Callable[[Results], str]:
    return lambda results: table(
        ["file", "process", f"MB for {FRAMES[0]} frames", f"MB for {FRAMES[1]:,}", "ratio"],
        [[label(trial), trial["process"], trial.figure("short"), trial.figure("long"),
          trial.figure("long") / trial.figure("short")] for trial in results.trials(case)])


def headline(results: Results) -> str:
    """The README's paragraph. The peers come in the order of their speed."""
    baseline, *engine = results.trials("standard")
    widest = [trial for trial in engine if trial["threads"] == 1 and trial["simd"] != "wasm"][-1]
    large = results.trials("scaling")[-1]
    peers = [trial for trial in results.trials("peers")
             if trial["count"] == baseline["count"] and trial["name"] != "LAMMPS"]

    def times(ratio: Figure) -> str:
        return rounded(float(f"{ratio.mean:.2g}"))

    def gain(peer: Trial) -> Figure:
        return peer.figure("volery_rate") / peer.rate

    gains = {"plain C with a cell list": widest.rate / baseline.rate,
             **{trial["name"]: gain(trial) for trial in peers if trial["threads"] == 1}}
    fastest, *others = sorted(gains, key=lambda name: gains[name].mean)
    threaded = "".join(f"\nOn {trial['threads']} cores, it is {times(gain(trial))} times as fast as "
                       f"{trial['name']} with parallel loops." for trial in peers if trial["threads"] > 1)
    return (f"With {baseline['count']:,} boids on one core, Volery is {times(gains[fastest])} times as fast "
            f"as {fastest}, the fastest peer timed.{threaded}\n"
            f"A flock of {large['count']:,} runs at {times(large.rate / large['count'])} steps a second on "
            f"{large['threads']} cores.\n\n" + table(["on one core, against", *others], [
                ["Volery is faster by", *(times(gains[name]) for name in others)]]))


MAKERS: dict[str, Callable[[Results], str]] = {
    **{maker.__name__: maker for maker in (standard, scaling, counts, threads, density, vicsek, correlation,
                                           sweep, frame, peers, profile, lanes, growth, headline)},
    "javascript": javascript,
    "growth/ranges": ranges,
    "meshes": meshes,
    "device/standard device/counts": device,
    "fit": fit,
    "blender": blender,
    "world models": against_standard("world", "models"),
    "clump wide sparse": against_standard("clump", "wide", "sparse"),
    "measures": beside_a_step("measures", "work"),
    "draw": beside_a_step("draw", "look"),
    "export": beside_a_step("export", "format"),
    **{case: memory(case) for case in ("memory/films", "memory/tracks")},
}
# The cases that a table needs, where its name does not say. Without the fastest peer, a table would flatter.
NEEDS = {"peers": "peers peers/numba", "headline": "standard scaling peers peers/numba",
         "growth": "growth/sizes"}


def make(results: Results) -> dict[str, str]:
    made = {}
    for name, maker in MAKERS.items():
        cases = NEEDS.get(name, name).split()
        if not any(map(results.is_fresh, cases)):
            continue
        missing = [case for case in cases if not results.named(case)]
        if missing:
            print(f"the table {name} is left as it was, since it also needs: {' '.join(missing)}")
        else:
            made[name] = maker(results)
    return made


def against(results: Results) -> str:
    flights = {case: results.trials(case) for case in results.named("against")}
    name = next(flights[case][0]["name"] for case in flights if case in results.fresh)
    return f"This build against {name}, with equal hashes. The machine: {results.machine}.\n\n" + table(
        ["flight", "boids", "instruction set", "threads", "steps", "rounds", f"its {RATE}", "this build's",
         "times as fast"],
        [[f"`{case.partition('/')[2]}`", f"{own['count']:,}", own["simd"], own["threads"], own["steps"],
          len(own.rows), rounded(other.rate.mean / 1e6), rounded(own.rate.mean / 1e6), own.rate / other.rate]
         for case, (other, own) in flights.items() if other["name"] == name])


def yardstick(results: Results) -> str:
    trials = results.trials("yardstick")
    return table(["program", "instruction set", "threads", RATE, "times the yardstick"],
                 [[trial["name"], trial["simd"] or "", trial["threads"], trial.rate / 1e6,
                   trial.rate / trials[0].rate] for trial in trials])
