"""Measures one case at one size, through each interface that offers it."""

import multiprocessing
import resource
import sys
import tempfile
import warnings
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from cases import CASES
from inputs import input_file, table, weights
from measure import ASCFAST, Command, Cost, best_seconds, command_cost, output, output_and_peak, seconds_of

from bench import FEATURES, PROGRAMS, program_arguments, time_python

INTERFACES = "command", "Go", "C", "Python"
TURNS = 7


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


def expand(arguments: str, folder: Path, n: int, results: str) -> tuple[Command, list[Path]]:
    """Return a case's command, and its input files."""
    words = arguments.split()
    inputs = {word: input_file(word[1:], folder, n) for word in words if word[0] == "<"}
    files = inputs | {word: Path(results, word[1:]) for word in words if word[0] == ">"}
    return [ASCFAST, *(files.get(word, word) for word in words)], list(inputs.values())


def measure_command(arguments: str, folder: Path, n: int, budget: float) -> Cells:
    with tempfile.TemporaryDirectory(dir=folder) as results:
        command, inputs = expand(arguments, folder, n, results)
        cost = command_cost(command, budget)
        megabytes = sum(path.stat().st_size for path in [*inputs, *Path(results).iterdir()]) / 1e6
    return Cells({"command": cost}, best_seconds(lambda: read_all(inputs), 0.02), megabytes)


def measure_share(name: str, plain: str, folder: Path) -> float:
    """Return a case's speed as a share of another's. They take turns, so that a change of load falls on both."""
    with tempfile.TemporaryDirectory(dir=folder) as results:
        commands = [
            expand(CASES[case].arguments or "", folder, CASES[name].sizes[-1], results)[0] for case in (name, plain)
        ]
        turns = [[seconds_of(partial(output, command)) for command in commands] for _ in range(TURNS)]
    seconds, plain_seconds = map(min, zip(*turns, strict=True))
    return float(plain_seconds / seconds)


def python_cost(name: str, data: Any, sample_weights: Any, budget: float) -> Cost:
    warnings.simplefilter("ignore")  # The engine's advice on the data would break up the table.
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
