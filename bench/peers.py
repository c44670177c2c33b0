"""Times the whole command, files included, beside each peer's fit alone. `make bench-peers` runs it."""

import argparse
import tempfile
from pathlib import Path
from statistics import geometric_mean

from measure import Workload, command_cost, duration, latest_nmi, print_header, print_row
from rivals import RIVALS

WORKLOADS = {
    "small": Workload("sheets", 2000, 12, 7),
    "crossing": Workload("sheets", 20_000, 6, 25),
    "wide": Workload("sheets", 70_000, 784, 10),
    "spirals": Workload("spirals", 1_000_000, 2, 3),
    "sheets": Workload("sheets", 1_000_000, 32, 20),
}
# Beyond these, one fit takes too long for a run of about a minute.
MOST_ROWS = {"SpectralClustering": 20_000, "dask-ml": 100_000}


def contest(workload: Workload, folder: Path, budget: float, every_size: bool) -> float:
    """Print one row, and return the speed-up over the fastest spectral peer."""
    workload.write(folder)
    ours = command_cost(workload.cluster(folder), budget).seconds
    cells, seconds = [f"{duration(ours)} ({latest_nmi(folder):.3f})"], {}
    for name in RIVALS:
        if every_size or workload.rows <= MOST_ROWS.get(name, workload.rows):
            seconds[name] = workload.rival_cost(name, folder, budget).seconds
            cells.append(f"{duration(seconds[name])} ({latest_nmi(folder):.3f})")
        else:
            cells.append("not run")
    speed_up = min(time for name, time in seconds.items() if name != "KMeans") / ours
    print_row([workload, *cells, f"{speed_up:.1f}×"])
    return speed_up


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", choices=WORKLOADS, help="default: all")
    parser.add_argument("--seconds", type=float, default=1, help="how long each cell is repeated; its best counts")
    parser.add_argument("--every-size", action="store_true", help="also run the slow peers on large inputs")
    options = parser.parse_args()
    print("Each cell is the time, and the NMI in brackets.")
    print_header("data", "ascfast", *RIVALS, "speed-up over the fastest spectral peer")
    with tempfile.TemporaryDirectory() as folder:
        speed_ups = [
            contest(WORKLOADS[name], Path(folder), options.seconds, options.every_size)
            for name in options.workloads or WORKLOADS
        ]
    print(f"\nThe geometric mean of the speed-ups is {geometric_mean(speed_ups):.1f}×.")


if __name__ == "__main__":
    main()
