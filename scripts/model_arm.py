"""Turns the tracer's instructions into modelled cycles. It knows no caches, and no wrong guess of a
branch.
"""

import argparse
import re
import subprocess
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

# llvm-mca has no decoder, so these are the most instructions that each takes in a cycle.
WIDTHS = {"neoverse-n1": 4, "neoverse-v2": 8}
TARGET = ["-mtriple=aarch64", "-mattr=+fullfp16,+dotprod,+lse,+rcpc"]
CALLS = re.compile(r"(bl|blr|ret)\b")
UNMODELLED = re.compile(r"(hint|bti|pac|aut|svc|dmb|dc|cas|swp|ldadd|ldset|ldclr|ldax|stlx)")


@dataclass
class Trace:
    instructions: int
    stretches: list[list[str]]  # of words, in hexadecimal


@dataclass
class Call:
    who: str
    instructions: int
    cycles: list[float]  # for each core


def run(command: list[str], text: str) -> str:
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def read_traces(path: Path, most_stretches: int) -> list[Trace]:
    traces = []
    for line in path.read_text().splitlines():
        count, *stretches = line.split()
        step = max(len(stretches) // most_stretches, 1)
        traces.append(Trace(int(count), [each.split(",") for each in stretches[step // 2 :: step]]))
    return traces


def disassemble(traces: list[Trace]) -> dict[str, str]:
    words = list({word for trace in traces for stretch in trace.stretches for word in stretch})
    listing = "\n".join(" ".join(map(hex, bytes.fromhex(word)[::-1])) for word in words)
    lines = run(["llvm-mc-19", "--disassemble", "-triple=aarch64", TARGET[1]], listing).splitlines()
    instructions = [line.strip() for line in lines if line.strip() != ".text"]
    return {
        word: "b #4" if CALLS.match(text) else "mov x0, x0" if UNMODELLED.match(text) else text
        for word, text in zip(words, instructions, strict=True)
    }


def model(traces: list[Trace], texts: dict[str, str], core: str) -> list[float]:
    """Each stretch is a region of its own, and stands for its share of the call."""
    listing = "".join(
        "# LLVM-MCA-BEGIN\n" + "\n".join(map(texts.__getitem__, stretch)) + "\n# LLVM-MCA-END\n"
        for trace in traces
        for stretch in trace.stretches
    )
    options = [f"-mcpu={core}", "-iterations=1", "-all-views=false", "-summary-view"]
    report = run(["llvm-mca-19", *TARGET, *options], listing)
    cycles = map(int, re.findall(r"Total Cycles: +(\d+)", report))
    return [
        sum(max(next(cycles), len(stretch) / WIDTHS[core]) for stretch in trace.stretches)
        * trace.instructions
        / sum(map(len, trace.stretches))
        for trace in traces
    ]


def model_cores(traces: list[Trace]) -> list[list[float]]:
    texts = disassemble(traces)

    def on_core(core: str) -> list[float]:
        batches = (traces[first : first + 50] for first in range(0, len(traces), 50))
        return [cycles for batch in batches for cycles in model(batch, texts, core)]

    with ThreadPoolExecutor() as threads:
        return [list(each) for each in zip(*threads.map(on_core, WIDTHS), strict=True)]


def thousands(call: Call) -> str:
    return "".join(f"{figure / 1000:9.1f}" for figure in [call.instructions, *call.cycles])


def report(layers: dict[tuple[str, str, str], list[Call]]) -> None:
    width = max(len(label) for _, _, label in layers)
    print("Modelled, not timed. Thousands of instructions, and of cycles on N1 and V2.")
    print(
        "A ratio is XNNPACK's cycles over libpool's; without a peer, those of f32 nhwc inference."
    )
    figures = f"{'instr':>9}{'N1':>9}{'V2':>9}"
    print(f"\n{'kind':20}{'alg':7}{'layer':{width}}{figures} |{figures} |  ratios    kernel")
    ratios: dict[tuple[str, str, str], list[float]] = defaultdict(list)
    for (kind, algorithm, label), (ours, *others) in layers.items():
        peers = [call for call in others if call.who == "xnnpack"]
        rival, rivals = "XNNPACK", peers
        if not others and kind != "f32 nhwc inference":
            rival = "f32 nhwc"
            rivals = layers.get(("f32 nhwc inference", algorithm, label), [])[:1]
        line = f"{kind:20}{algorithm:7}{label:{width}}{thousands(ours)} |"
        if rivals:
            best = min(rivals, key=lambda call: geometric_mean(call.cycles))
            each = [theirs / own for theirs, own in zip(best.cycles, ours.cycles, strict=True)]
            ratios[kind, "max" if algorithm == "max" else "mean", rival] += each
            line += f"{thousands(best) if peers else '':27} | {each[0]:5.2f} {each[1]:5.2f}"
        else:
            line += f"{'its result differs' if others else '':>27} |{'':12}"
        print(line, ours.who)
    print(f"\n{'kind':20}{'alg':7}{'against':10}{'layers':>7}{'mean':>7}{'worst':>7}")
    for (kind, algorithm, rival), each in sorted(ratios.items()):
        summary = f"{len(each) // len(WIDTHS):7}{geometric_mean(each):7.2f}{min(each):7.2f}"
        print(f"{kind:20}{algorithm:7}{rival:10}{summary}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("traces", type=Path)
    parser.add_argument("--calls", type=Path, help="their names; without, a bare figure for each")
    arguments = parser.parse_args()
    traces = read_traces(arguments.traces, 12 if arguments.calls else 3)
    if not traces:
        parser.error("nothing was traced: name some problems")
    cycles = model_cores(traces)
    if not arguments.calls:
        print(*map(geometric_mean, cycles), sep="\n")
        return
    layers: dict[tuple[str, str, str], list[Call]] = {}
    names = arguments.calls.read_text().splitlines()
    for line, trace, figures in zip(names, traces, cycles, strict=True):
        kind, algorithm, label, who = line.split("\t")
        if who.startswith("libpool"):
            layers[kind, algorithm, label] = []
        layers[kind, algorithm, label].append(Call(who, trace.instructions, figures))
    report(layers)


if __name__ == "__main__":
    main()
