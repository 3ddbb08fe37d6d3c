"""Holds the program to each limit in docs/reference/limits.md, from both sides."""
import re

import pytest

from probes import (COSTLY, IN_THE_EXPLORER, IN_THE_HDF5_READER, NEXT_FAULTS, PROBES, SPELLINGS, STRIDES,
                    TOO_COSTLY)
from program import ROOT, Program

UNITS = {"": 1, " KiB": 1 << 10, " MiB": 1 << 20}


def numbers_in(text):
    return [int(float(number)) * UNITS[unit]
            for number, unit in re.findall(r"(\d+(?:e\+?\d+)?)( [KM]iB)?", text)]


def stated_limits():
    """The rows of each table whose second column is "at most"."""
    limits, page = {}, (ROOT / "docs/reference/limits.md").read_text()
    for table in re.findall(r"\| what \| at most \|.*\n.*\n((?:\|.*\n)+)", page):
        for what, most in re.findall(r"^\| (.+?) \| (.+?) \|", table, re.MULTILINE):
            plain = re.sub("^10(?=¹)", "1e", most).translate(str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789", ","))
            limits[what], = numbers_in(plain)
    return limits


LIMITS = stated_limits()


def test_every_stated_limit_is_tried():
    assert LIMITS.keys() == PROBES.keys() | IN_THE_EXPLORER.keys() | IN_THE_HDF5_READER.keys()


def test_every_list_is_stated():
    rows = Program().json("params")
    lists = {f"`{row['key']}`" for row in rows if row["type"] == "list"}
    assert lists and lists <= LIMITS.keys()


@pytest.mark.parametrize("what", PROBES)
def test_just_over_a_limit_is_refused_with_that_limit(volery, what):
    most = LIMITS[what]
    status, message = volery(*PROBES[what](most + STRIDES.get(what, 1)))
    assert status == 2, message
    assert SPELLINGS[what](most) in message if what in SPELLINGS else most in numbers_in(message), message


@pytest.mark.parametrize("what", [pytest.param(what, id=what + ", costly" * (what in COSTLY))
                                  for what in PROBES if what not in TOO_COSTLY])
def test_the_limit_itself_is_accepted(volery, what):
    status, message = volery(*PROBES[what](LIMITS[what]))
    assert NEXT_FAULTS[what] in message if what in NEXT_FAULTS else status == 0, message


def constant(folder, path, opening):
    found = re.search(re.escape(opening) + r" ([\d_e]+)(?: << (\d+))?", (ROOT / folder / path).read_text())
    return int(float(found[1])) << int(found[2] or 0)


@pytest.mark.parametrize("what", IN_THE_EXPLORER)
def test_the_explorer_has_the_stated_limit(what):
    assert constant(".", *IN_THE_EXPLORER[what]) == LIMITS[what]


@pytest.mark.parametrize("what", IN_THE_HDF5_READER)
def test_the_hdf5_reader_has_the_stated_limit(what):
    assert constant("lib/import", *IN_THE_HDF5_READER[what]) == LIMITS[what]
