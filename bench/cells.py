"""Measures one case at one size, through each interface that offers it."""

import multiprocessing
import resource
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cases import CASES
from inputs import input_file, table, weights
from measure import ASCFAST, Cost, best_seconds, command_cost, output_and_peak

from bench import FEATURES, PROGRAMS, program_arguments, time_python

INTERFACES = "command", "Go", "C", "Python"


@dataclass
class Cells:
    costs: dict[str, Cost] = field(default_factory=dict)
    # One thread's pass over the command's input files, from the file cache.
    read_seconds: float = 0
    # The command's input and output files.
    megabytes: float = 0


def read_all(paths: list[Path]) -> None:
    buffer = bytearray(1 << 18)
    for path in paths:
        with path.open("rb", buffering=0) as file:
            while file.readinto(buffer):
                pass


def measure_command(arguments: str, folder: Path, n: int, budget: float) -> Cells:
    words = arguments.split()
    with tempfile.TemporaryDirectory(dir=folder) as results:
        inputs = {word: input_file(word[1:], folder, n) for word in words if word[0] == "<"}
        files = inputs | {word: Path(results, word[1:]) for word in words if word[0] == ">"}
        cost = command_cost([ASCFAST, *(files.get(word, word) for word in words)], budget)
        megabytes = sum(path.stat().st_size for path in files.values()) / 1e6
    return Cells({"command": cost}, best_seconds(lambda: read_all(list(inputs.values())), 0.02), megabytes)


def python_cost(name: str, data: Any, sample_weights: Any, budget: float) -> Cost:
    seconds = time_python(FEATURES[name], data, sample_weights, budget)
    unit = 1 if sys.platform == "darwin" else 1024
    return Cost(seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6)


def measure_libraries(name: str, folder: Path, n: int, budget: float) -> dict[str, Cost]:
    feature, costs = FEATURES[name], {}
    data = table("arcs", folder, n) if feature.make is FEATURES["fit"].make else feature.make(n)
    sample_weights = weights(n) if feature.weighted else None
    with tempfile.TemporaryDirectory(dir=folder) as arrays:
        arguments = program_arguments(feature, data, sample_weights, budget, Path(arrays))
        for interface, program in zip(("Go", "C"), PROGRAMS, strict=True):
            printed, megabytes = output_and_peak([program, *arguments])
            costs[interface] = Cost(float(printed), megabytes)
    # A new process for each cell has a peak of its own. The fork server spares it the imports.
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__])
    with context.Pool(1) as process:
        costs["Python"] = process.apply(python_cost, (name, data, sample_weights, budget))
    return costs


def measure_cells(name: str, folder: Path, n: int, budget: float) -> Cells:
    arguments = CASES[name].arguments
    cells = measure_command(arguments, folder, n, budget) if arguments else Cells()
    if name in FEATURES:
        cells.costs |= measure_libraries(name, folder, n, budget)
    return cells
