"""Checks the constants, struct layouts and signatures in one of our oneDNN headers.

They must equal those in a lock file, or in the original's header. A release may add to a lock file,
with --lock FILE --update, but never change or remove a line.
"""

import argparse
import difflib
import re
import subprocess
import sys
import tempfile
from pathlib import Path

PREFIX = r"(?:dnnl|mkldnn)_"


def preprocess(options, *flags):
    others = [f"-include{options.header.with_name(name)}" for name in options.also]
    command = [options.cc, "-E", "-P", *flags, *others, "-x", "c", options.header]
    return subprocess.check_output(command, text=True)


def members(body):
    """The paths of a struct's members, through the one level of union that these structs have."""
    for inner, name in re.findall(r"(?:union \{(.*?)\} |[^;{]*?)(\w+)(?:\[\w+\])?;", body):
        yield name
        yield from (f"{name}.{member}" for member in members(inner))


def expressions(code, macros):
    """A C expression for every number that the header fixes."""
    for body in re.findall(r"typedef enum \{(.*?)\}", code):
        yield from (item.split("=")[0].strip() for item in body.split(","))
    for name, parameter in re.findall(r"#define ((?:DNNL|MKLDNN)_\w+)(\(\w+\))? ", macros):
        if name.endswith("F32_VAL"):
            yield f"bits({name})"
        elif "_VERSION_" not in name:
            yield f"{name}(2)" if parameter else name
    for name in re.findall(rf"\b({PREFIX}\w+_t)(?:\[\w+\])?;", code):
        yield f"sizeof({name})"
    for body, name in re.findall(r"typedef struct \{((?:[^{}]|\{[^{}]*\})*)\} (\w+);", code):
        for member in members(body):
            yield f"offsetof({name}, {member})"
            yield f"member_size({name}, {member})"


def prototypes(code):
    """Each function's declaration, without the names of its parameters."""
    for start, parameters in re.findall(rf"([\w *]+\b{PREFIX}\w+)\(([^()]*)\);", code):
        types = [
            re.sub(r"(?<=[ *])\w+$", "", item.strip()).strip() for item in parameters.split(",")
        ]
        yield f"{start.replace('extern', '').strip()}({', '.join(types)});"


def evaluate(options, header, numbers, declarations, *flags):
    """The numbers as `header` has them. The compiler refuses a declaration that contradicts it."""
    prints = [f'printf("{number} = %lld\\n", (long long)({number}));' for number in numbers]
    source = [
        f'#include "{header}"',
        # The original's debug header declares only its own calls.
        f'#include "{header.with_name(header.name.replace("_debug", ""))}"',
        *(f'#include "{header.with_name(name)}"' for name in options.also),
        "#include <stdio.h>",
        "#define member_size(type, member) sizeof(((type*)0)->member)",
        "#define bits(number) ((union { float value; unsigned bits; }){number}.bits)",
        *declarations,
        "int main(void) {",
        *prints,
        "}",
    ]
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "numbers"
        command = [options.cc, *flags, "-x", "c", "-", "-o", program]
        subprocess.run(command, input="\n".join(source), text=True, check=True)
        return subprocess.check_output([program], text=True).splitlines()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("header", type=Path, help="our *_debug.h, which includes the rest")
    parser.add_argument("--cc", default="cc")
    against = parser.add_mutually_exclusive_group(required=True)
    against.add_argument("--lock", type=Path)
    against.add_argument("--original", type=Path, help="the original's include directory")
    parser.add_argument("--update", action="store_true")
    parser.add_argument("--also", nargs="*", default=[], help="headers that it does not include")
    parser.add_argument("--newer", nargs="*", default=[], help="constants that the original lacks")
    options = parser.parse_args()

    code = " ".join(re.sub(r"#pragma.*", "", preprocess(options)).split())
    numbers = list(expressions(code, "\n".join(sorted(preprocess(options, "-dM").splitlines()))))
    numbers = [number for number in numbers if number not in options.newer]
    declarations = list(prototypes(code))
    ours = evaluate(options, options.header.resolve(), numbers, declarations) + declarations
    if options.original:
        header = options.original / options.header.name
        flags = ["-I", options.original]
        expected = evaluate(options, header, numbers, declarations, *flags) + declarations
    else:
        if options.update:
            options.lock.write_text("\n".join(ours) + "\n")
        expected = options.lock.read_text().splitlines()
    difference = difflib.unified_diff(
        sorted(expected), sorted(ours), "expected", "ours", n=0, lineterm=""
    )
    sys.exit("\n".join(difference) or None)


if __name__ == "__main__":
    main()
