"""Measures how the command scales with rows and with threads. `make bench-scaling` runs it."""

import argparse
import json
import tempfile
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import median

from matplotlib.figure import Figure
from measure import Cost, Workload, command_cost, duration, latest_nmi, output, print_header, print_row, seconds_of

RIVALS = ["KMeans", "faiss recipe"]
COLUMNS, K = 16, 10
THREADED = [Workload("sheets", 1_000_000, 32, 20), Workload("rings", 10_000_000, 2, 3)]
STAGES = ["read", "anchors", "graph", "eigen", "kmeans", "lae"]
PROJECTED_CORES = 16, 64

Curves = dict[str, dict[int, Cost]]


def measure_rows(folder: Path, most_rows: int, budget: float) -> Curves:
    print(f"\nSheets of {COLUMNS} columns, k = {K}. Each cell is the time, the peak memory, and the NMI in brackets.")
    print_header("rows", "input", "ascfast", *RIVALS)
    curves: Curves = defaultdict(dict)
    n = 100
    while n <= most_rows:
        workload, cells = Workload("sheets", n, COLUMNS, K), []
        workload.write(folder)
        for name in "ascfast", *RIVALS:
            if name in RIVALS:
                cost = workload.rival_cost(name, folder, budget)
            else:
                cost = command_cost(workload.cluster(folder), budget)
            curves[name][n] = cost
            cells.append(f"{duration(cost.seconds)}, {cost.megabytes:,.0f} MB ({latest_nmi(folder):.3f})")
        print_row([f"{n:,}", f"{4e-6 * n * COLUMNS:.3g} MB", *cells])
        n *= 10
    return curves


def draw(curves: Curves, path: Path) -> None:
    figure = Figure(figsize=(10, 4), layout="constrained")
    times, memory = figure.subplots(1, 2)
    for name, costs in curves.items():
        times.loglog(list(costs), [cost.seconds for cost in costs.values()], "o-", label=name)
        memory.loglog(list(costs), [cost.megabytes for cost in costs.values()], "o-")
    times.set(ylabel="seconds", title="Time: the whole command, and the peers' fit")
    memory.set(ylabel="megabytes", title="Peak memory of the process")
    times.legend(frameon=False)
    for panel in times, memory:
        panel.set_xlabel(f"rows of {COLUMNS} columns")
        panel.grid(alpha=0.3)
        panel.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110, metadata={"Software": None})


def stage_seconds(workload: Workload, folder: Path, threads: int) -> dict[str, float]:
    report = folder / "report.json"
    whole = seconds_of(partial(output, [*workload.cluster(folder), "--threads", threads, "--report", report]))
    reported = json.loads(report.read_text())["seconds"]
    seconds = {stage: reported[stage] for stage in STAGES if reported.get(stage)}
    return {**seconds, "start, write and exit": whole - sum(seconds.values())}


def serial_share(one: float, two: float) -> float:
    """Solve Amdahl's law, two = one · (s + (1 - s) / 2), for s."""
    return min(max(2 * two / one - 1, 0), 1)


def project(one: float, two: float, cores: int) -> float:
    share = serial_share(one, two)
    return one * (share + (1 - share) / cores)


def measure_threads(workload: Workload, folder: Path, runs: int) -> None:
    workload.write(folder)
    # The thread counts take turns, so that a change in the machine's load falls on both.
    pairs = [[stage_seconds(workload, folder, threads) for threads in (1, 2)] for _ in range(runs)]
    stages = {stage: [median(pair[i][stage] for pair in pairs) for i in (0, 1)] for stage in pairs[0][0]}
    for times in stages.values():
        times += [project(times[0], times[1], cores) for cores in PROJECTED_CORES]
    stages["whole command"] = [sum(column) for column in zip(*stages.values(), strict=True)]

    projections = (f"{cores} cores, projected" for cores in PROJECTED_CORES)
    print_header(str(workload), "1 thread", "2 threads", "serial share", *projections)
    for stage, (one, two, *projected) in stages.items():
        two_cell, *cells = (f"{duration(seconds)} ({one / seconds:.2f}×)" for seconds in (two, *projected))
        print_row([stage, duration(one), two_cell, f"{serial_share(one, two):.0%}", *cells])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=["rows", "threads"], help="default: both")
    parser.add_argument("--most-rows", type=int, default=10**7)
    parser.add_argument("--seconds", type=float, default=0.5, help="how long each size is repeated; its best counts")
    parser.add_argument("--runs", type=int, default=11, help="runs at each thread count; their median counts")
    parser.add_argument("--plot", type=Path, help="a picture of time and memory against rows")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.part != "threads":
            curves = measure_rows(Path(folder), options.most_rows, options.seconds)
            if options.plot:
                draw(curves, options.plot)
        if options.part != "rows":
            for workload in THREADED:
                measure_threads(workload, Path(folder), options.runs)
            print("\nThe projections apply Amdahl's law to each stage, and ignore memory bandwidth.")


if __name__ == "__main__":
    main()
