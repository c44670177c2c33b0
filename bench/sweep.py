"""Times every feature through every interface at three sizes, and ranks the cells. `make bench-sweep` runs it."""

import argparse
import tempfile
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path

from cases import CASES
from cells import INTERFACES, Cells, measure_cells, measure_share
from measure import Cost, duration, print_header, print_row

# Each case's cells at its three sizes.
Results = dict[str, list[Cells]]
# A figure to rank by, and the row that shows it.
Entry = tuple[float, list[object]]

SHOWN = 8
# Ten times the rows may cost twelve times the time.
TIME_ALLOWANCE = 1.2
# Go's collector lets the heap reach twice what is live.
MEMORY_ALLOWANCE = 2
# Smaller rises of the peak are within what the timing of the collector changes.
MEMORY_NOISE = 30


def show(costs: list[Cost]) -> str:
    return " / ".join(duration(cost.seconds) for cost in costs) + f"; {costs[-1].megabytes:,.0f} MB"


def measure_all(names: list[str], folder: Path, budget: float) -> Results:
    print("Each cell is the time at the three sizes, and the peak memory at the largest.")
    print_header("case", "most rows", *INTERFACES)
    results = {}
    for name in names:
        sizes = results[name] = [measure_cells(name, folder, n, budget) for n in CASES[name].sizes]
        cells = (show([size.costs[via] for size in sizes]) if via in sizes[0].costs else "" for via in INTERFACES)
        print_row([name, f"{CASES[name].sizes[-1]:,}", *cells])
    return results


def from_best_interface(results: Results, size: int) -> Iterator[Entry]:
    for name, sizes in results.items():
        costs = sizes[size].costs
        best = min(cost.seconds for cost in costs.values())
        for interface, cost in costs.items():
            if cost.seconds > best:
                yield cost.seconds / best, [name, interface, duration(cost.seconds), duration(best)]


def from_reading(results: Results) -> Iterator[Entry]:
    for name, (*_, largest) in results.items():
        if cost := largest.costs.get("command"):
            yield cost.seconds / largest.read_seconds, [name, duration(cost.seconds), duration(largest.read_seconds)]


def from_plain_case(results: Results) -> Iterator[Entry]:
    for name, (*_, largest) in results.items():
        if plain := CASES[name].plain:
            seconds, least = (cells.costs["command"].seconds for cells in (largest, results[plain][-1]))
            yield seconds / least, [name, plain, duration(seconds), duration(least)]


def print_ranking(title: str, names: list[str], entries: Iterator[Entry]) -> None:
    if worst := sorted(entries, key=lambda entry: -entry[0])[:SHOWN]:
        print(f"\n### {title}")
        print_header(*names, "ratio")
        for ratio, row in worst:
            print_row([*row, f"{ratio:,.1f}×"])


def print_shares(names: list[str], folder: Path) -> None:
    if bounded := [(name, plain) for name in names if CASES[name].least_share and (plain := CASES[name].plain)]:
        print("\n### Shares of the plain case's speed, at the largest size")
        print_header("case", "share", "least", "")
    for name, plain in bounded:
        share, least = measure_share(name, plain, folder), CASES[name].least_share
        print_row([name, f"{share:.0%}", f"{least:.0%}", "met" if share >= least else "**missed**"])


def fast_growth(results: Results) -> Iterator[str]:
    for name, (_, large, largest) in results.items():
        power = CASES[name].power
        for interface, cost in largest.costs.items():
            before = large.costs[interface]
            if cost.seconds > TIME_ALLOWANCE * 10**power * before.seconds:
                yield f"{name}, {interface}: time grows {cost.seconds / before.seconds:.1f} times"
            rise, files = cost.megabytes - before.megabytes, largest.megabytes - large.megabytes
            if power == 1 and files and rise > MEMORY_ALLOWANCE * files + MEMORY_NOISE:
                yield f"{name}, {interface}: the peak rises by {rise:.0f} MB, and input and output by {files:.0f} MB"


def chosen(patterns: list[str]) -> list[str]:
    """Return the cases that match, and the plain cases that they are set against."""
    names = {name for name in CASES if any(fnmatch(name, pattern) for pattern in patterns)}
    while more := {plain for name in names if (plain := CASES[name].plain)} - names:
        names |= more
    return [name for name in CASES if name in names]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"The cases are {', '.join(CASES)}.")
    parser.add_argument("cases", nargs="*", default=["*"], metavar="CASE", help="a name, or a pattern such as 'wide*'")
    parser.add_argument("--seconds", type=float, default=0.15, help="how long each cell is repeated; its best counts")
    options = parser.parse_args()
    if unknown := [pattern for pattern in options.cases if not chosen([pattern])]:
        parser.error(f"no case matches {', '.join(unknown)}; --help lists them")
    with tempfile.TemporaryDirectory() as folder:
        results = measure_all(chosen(options.cases), Path(folder), options.seconds)
        print_shares(list(results), Path(folder))

    for size, word in (0, "smallest"), (-1, "largest"):
        title = f"Furthest from the best interface, at the {word} size"
        print_ranking(title, ["case", "interface", "time", "best"], from_best_interface(results, size))
    print_ranking("Furthest from reading the input", ["case", "command", "reading"], from_reading(results))
    print_ranking("Furthest from the plain case", ["case", "plain case", "command", "plain"], from_plain_case(results))
    print("\n### Faster growth than the job needs, from large to ten times large\n")
    print("\n".join(f"- {line}" for line in fast_growth(results)) or "None.")


if __name__ == "__main__":
    main()
