"""The pages under docs/ name every option of the program, and none that it lacks."""
import re

from program import ROOT

OPTION = r"(?<![\w-])(--[a-z][a-z-]*|-[a-z])(?![\w-])"

# Where a command's options may be described, besides command-line.md.
PAGES = {"render": ["rendering"], "view": ["window"], "explore": ["explorer"], "sweep": ["sweeps"],
         "analyze": ["analysis", "tracks"], "fit": ["fit"],
         "run": ["scenes", "measures", "exports", "checkpoints"]}


def page(name):
    return (ROOT / "docs" / "reference" / f"{name}.md").read_text()


def options_in_prose(text):
    """Those of the code spans that begin with an option, and so belong to no other program."""
    spans = re.findall(r"`([^`]+)`", re.sub(r"```.*?```", "", text, flags=re.S))
    return {name for span in spans if span.startswith(("-", "volery ")) for name in re.findall(OPTION, span)}


def test_every_option_is_described(tables):
    common = options_in_prose(page("command-line"))
    for command, options in tables.options.items():
        described = common.union(*(options_in_prose(page(name)) for name in PAGES.get(command, [])))
        assert options - described == set(), command


def test_no_other_option_is_described(tables):
    for name in ["command-line", *sum(PAGES.values(), [])]:
        assert options_in_prose(page(name)) - tables.all_options == set(), name


def test_each_command_line_has_only_that_commands_options(tables):
    call = rf"(?:volery|volery-mpi|scripts/run) ({'|'.join(tables.options)}) ([^`|;&\n]*)"
    seen = 0
    for path in [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]:
        for command, rest in re.findall(call, path.read_text().replace("\\\n", "")):
            assert set(re.findall(OPTION, rest)) <= tables.options[command], f"{path.name}: {command} {rest}"
            seen += 1
    assert seen > 50
