"""Stands in for `volery`, `volery-mpi` and `scripts/run` in an example: stand_in.py PROGRAM ARGUMENT...

It closes a window that would wait for a person. Without VOLERY_FULL, it also cuts the work short.
"""
import os
import sys

MOST = {"--steps": 12, "--warmup": 4, "--frames": 3, "--repeats": 1, "--count": 500, "--checkpoint-every": 5,
        "--flights": 500}
SHORTER = {"run": ["--steps"], "sweep": ["--steps", "--warmup"], "render": ["--steps"],
           "bench": ["--steps", "--count"], "fit": ["--flights"]}
FULL = bool(os.environ.get("VOLERY_FULL"))
FILMS = (".gif", ".mp4", ".webm")


def cut_short(words):
    needed = SHORTER.get(words[0], []) + ["--frames"] * words[-1].endswith(FILMS)
    words = words + [word for option in needed if option not in words for word in (option, str(MOST[option]))]
    if words[0] == "fit":
        words += ["--frames", "0-29", "--ids", "0-5"]
    for place, (option, value) in enumerate(zip(words, words[1:]), 1):
        if option in MOST and value.isdigit():
            words[place] = str(min(int(value), MOST[option]))
        elif option == "--size":
            words[place] = "64x48"
    return words


def main(program, *words):
    words = list(words)
    if not FULL or "giant.volery" in words or words[0] == "fit":
        words = cut_short(words)
    if words[0] == "view":
        closing = f'timeout --preserve-status {3 if FULL else 0.3} "$@"; [ $? = 143 ]'
        os.execvp("xvfb-run", ["xvfb-run", "--auto-servernum", "sh", "-c", closing, "sh", program, *words])
    os.execv(program, [program, *words])


main(*sys.argv[1:])
