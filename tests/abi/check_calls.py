"""Checks that each call of an original is exported, or in a family that the docs say is not."""

import argparse
import fnmatch
import re
import subprocess
import sys
from pathlib import Path


def declared_in(folder):
    text = " ".join(header.read_text() for header in folder.glob("oneapi/dnnl/*.h"))
    return set(re.findall(r"DNNL_API[\s*]+(dnnl_\w+)\s*\(", text))


def exported_by(library, nm):
    table = subprocess.check_output([nm, "--dynamic", "--defined-only", library], text=True)
    return set(re.findall(r" (mkldnn_\w+)$", table, re.MULTILINE))


def families(page, generation):
    """The patterns in the table after the words "not exported". A row may be for 2.x only."""
    table = re.search(r"not exported.*?\n\n(\|.*?)\n\n", page.read_text(), re.DOTALL)[1]
    rows = [row for row in table.splitlines() if "2.x only" not in row or generation == "dnnl2"]
    return re.findall(r"`([\w*]+)`", " ".join(rows))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exports", type=Path, help="our list")
    parser.add_argument("original", type=Path, help="its include directory, or else its library")
    parser.add_argument("page", type=Path)
    parser.add_argument("--nm", default="nm")
    options = parser.parse_args()

    original = options.original
    theirs = declared_in(original) if original.is_dir() else exported_by(original, options.nm)
    ours = set(options.exports.read_text().split())
    if len(theirs & ours) < 0.9 * len(ours):
        sys.exit(f"{original} has too few of our calls: it was misread")
    patterns = families(options.page, options.exports.stem)
    problems = []
    for name in sorted(theirs | ours):
        is_listed = any(fnmatch.fnmatchcase(name.split("_", 1)[1], item) for item in patterns)
        if is_listed and name in ours:
            problems.append(f"{name} is exported, but the docs say that it is not")
        if not is_listed and name not in ours:
            problems.append(f"{name} is neither exported nor listed in the docs")
    sys.exit("\n".join(problems) or None)


if __name__ == "__main__":
    main()
