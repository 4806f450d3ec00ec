"""Runs the fenced code blocks of Markdown pages. Start it from the repository's root.

Each page runs top to bottom in a scratch directory that looks like that root, with build/ built.
  sh      runs in bash, which stops at the first error
  python  runs after the page's earlier Python blocks, in their namespace
  c, cpp  is a whole program, linked by pkg-config; it must exit with 0
  text    is not run

A line such as <!-- snippet: pkg=pool-dnnl3 --> just above the fence changes that:
  pkg=A,B    the pkg-config modules, instead of pool-native
  file=PATH  only saves the block, for a later one
  same=PATH  the block is a verbatim part of that file, which the tests run
  step=NAME  that step in .ci/steps does the same
"""

import argparse
import re
import shlex
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

FENCE = re.compile(
    r"^(?: *<!-- snippet:(?P<options>[^\n]*)-->\n)? *```(?P<language>[^\n]*)\n(?P<code>.*?)^ *```$",
    re.MULTILINE | re.DOTALL,
)
COMPILERS = {"c": ["cc", "-std=c11"], "cpp": ["c++", "-std=c++20"]}


class SnippetError(Exception):
    pass


@dataclass
class Snippet:
    line: int
    language: str
    code: str
    options: dict[str, str]


def find_snippets(text: str) -> Iterator[Snippet]:
    for match in FENCE.finditer(text):
        options = dict(re.findall(r"(\w+)=(\S+)", match["options"] or ""))
        line = text.count("\n", 0, match.start("language")) + 1
        yield Snippet(line, match["language"], textwrap.dedent(match["code"]), options)


class Page:
    def __init__(self, directory: Path, build: Path) -> None:
        self.directory = directory
        self.python = ""
        for entry in Path.cwd().iterdir():
            if not entry.name.startswith("build"):
                (directory / entry.name).symlink_to(entry)
        (directory / "build").symlink_to(build.resolve())

    def run(self, *command: str) -> str:
        process = subprocess.run(
            command, cwd=self.directory, capture_output=True, text=True, timeout=120, check=False
        )
        if process.returncode != 0:
            raise SnippetError(f"{command[0]} failed\n{process.stdout}{process.stderr}")
        return process.stdout

    def save(self, name: str, code: str) -> None:
        path = self.directory / name
        if not path.resolve().is_relative_to(self.directory):
            raise SnippetError(f"{name} would be written into the repository")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(code)

    def run_program(self, snippet: Snippet) -> None:
        source = f"snippet.{snippet.language}"
        self.save(source, snippet.code)
        modules = snippet.options.get("pkg", "pool-native").split(",")
        flags = shlex.split(self.run("pkg-config", "--cflags", "--libs", *modules))
        self.run(*COMPILERS[snippet.language], "-Wall", "-Werror", source, *flags, "-o", "snippet")
        self.run("./snippet")

    def check(self, snippet: Snippet) -> None:
        options = snippet.options
        if "step" in options:
            if not Path(".ci/steps", options["step"]).is_file():
                raise SnippetError(f"there is no step {options['step']}")
        elif "same" in options:
            original = Path(options["same"]).read_text()
            if " ".join(snippet.code.split()) not in " ".join(original.split()):
                raise SnippetError(f"this is not a part of {options['same']}")
        elif "file" in options:
            self.save(options["file"], snippet.code)
        elif snippet.language == "sh":
            self.run("bash", "-euo", "pipefail", "-c", snippet.code)
        elif snippet.language == "python":
            self.python += snippet.code
            self.run("python3", "-c", self.python)
        elif snippet.language in COMPILERS:
            self.run_program(snippet)
        elif snippet.language != "text":
            raise SnippetError(f"cannot run the language '{snippet.language}'")


def check_page(path: Path, build: Path) -> bool:
    snippets = list(find_snippets(path.read_text()))
    with tempfile.TemporaryDirectory() as directory:
        page = Page(Path(directory).resolve(), build)
        for snippet in snippets:
            try:
                page.check(snippet)
            except (SnippetError, OSError, subprocess.TimeoutExpired) as error:
                print(f"{path}:{snippet.line}: {error}", file=sys.stderr)
                return False
    print(f"{path}: {len(snippets)} blocks")
    return True


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("build", type=Path, help="the build directory")
    parser.add_argument("pages", type=Path, nargs="+")
    arguments = parser.parse_args()
    results = [check_page(page, arguments.build) for page in arguments.pages]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
