"""Fits the hidden flocks on all cores, and writes the tables into docs/reference/fit.md."""
import argparse
import hashlib
import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Optional

from . import flocks, tables
from .flocks import MODELS, Fit, Model

PAGE = Path(__file__).parents[1] / "docs/reference/fit.md"
FLOCKS, FLOCKS_WITH_RIVALS = 50, 2
FLIGHTS = 1200


def fit_model(model: Model, count: int, flights: Optional[int], folder: Path) -> tables.Fits:
    def fit(index: int, spoiled: bool, with_rivals: bool = False) -> Fit:
        path = folder / f"{model.name}-{index}-{spoiled:d}-{with_rivals:d}-{flights}.json"
        if not path.exists():
            rivals = [other for other in MODELS if with_rivals and other != model]
            part = path.with_suffix(".part")
            part.write_text(json.dumps(flocks.fit_hidden(model, index, spoiled, flights, rivals)))
            part.replace(path)
        return dict(json.loads(path.read_text()))

    cases = [(index, spoiled, rivals) for index in range(count) for spoiled in (False, True)
             for rivals in (False, True) if not rivals or index < FLOCKS_WITH_RIVALS]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        fits = dict(zip(cases, pool.map(lambda case: fit(*case), cases)))
    print(f"{model.name}: {len(fits)} fits", file=sys.stderr)
    clean, spoiled = ([fits[index, kind, False] for index in range(count)] for kind in (False, True))
    return tables.Fits(model, clean, spoiled, [(fits[index, kind, False], fits[index, kind, True])
                                               for index, kind, rivals in cases if rivals])


def publish(texts: dict[str, str]) -> None:
    page = PAGE.read_text("utf-8")
    for name, text in texts.items():
        before, opening, rest = page.partition(f"<!-- {name} -->\n")
        _, closing, after = rest.partition("<!-- end -->")
        if not closing:
            raise RuntimeError(f"{PAGE} has no place for the table {name}")
        page = f"{before}{opening}{text}\n{closing}{after}"
    PAGE.write_text(page, "utf-8")


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/make-calibration", description=__doc__)
    parser.add_argument("--keep", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--flocks", type=int, default=FLOCKS)
    parser.add_argument("--flights", type=int, default=FLIGHTS)
    parser.add_argument("models", nargs="*", metavar="MODEL")
    options = parser.parse_args()
    names = [model.name for model in MODELS]
    if options.flocks < 1 or not set(options.models) <= set(names):
        parser.error(f"--flocks must be 1 or more, and the models among {', '.join(names)}")
    try:
        # Fits are reused only by the same program, on the same flocks.
        sources = Path(os.environ["VOLERY"]).read_bytes() + Path(flocks.__file__).read_bytes()
        folder = options.keep / hashlib.sha256(sources).hexdigest()[:16]
        folder.mkdir(parents=True, exist_ok=True)
        made = tables.make([fit_model(model, options.flocks, options.flights, folder) for model in MODELS
                            if model.name in (options.models or names)])
        print(*made.texts.values(), *made.failures, sep="\n\n")
        if (options.flocks, options.flights, options.models) == (FLOCKS, FLIGHTS, []):
            publish(made.texts)
    except (OSError, RuntimeError) as error:
        print(f"make-calibration: {error}", file=sys.stderr)
        return 3
    return 1 if made.failures else 0


if __name__ == "__main__":
    sys.exit(main())
