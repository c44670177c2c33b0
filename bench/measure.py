"""What the benchmark scripts share: generated data, timed processes and Markdown tables."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ASCFAST = ROOT / "bin/ascfast"
Command = Sequence[object]
# A peer holds both OpenMP's threads and OpenBLAS's. Idle ones that spin would take the cores from the others.
SLEEP_WHEN_IDLE = ["OMP_WAIT_POLICY=passive", "KMP_BLOCKTIME=0", "OPENBLAS_THREAD_TIMEOUT=4"]


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def output(command: Command) -> str:
    """Run a command and return what it prints. Its messages show only if it fails."""
    words = [str(word) for word in command]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{' '.join(words)} failed:\n{done.stderr}")
    return done.stdout


def output_and_peak(command: Command) -> tuple[str, float]:
    """Also return the peak resident megabytes, mapped files included.

    GNU time starts the command, because a child of this process would inherit its peak.
    """
    with tempfile.NamedTemporaryFile("r") as kilobytes:
        printed = output(["time", "-f", "%M", "-o", kilobytes.name, *command])
        return printed, int(kilobytes.read()) * 1024 / 1e6


def seconds_of(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def best_seconds(action: Callable[[], object], budget: float) -> float:
    """Repeat an action until the budget is spent, and return its shortest time."""
    times = [seconds_of(action)]
    while sum(times) < budget:
        times.append(seconds_of(action))
    return min(times)


def command_cost(command: Command, budget: float) -> Cost:
    """Time whole processes, after one that warms the file cache and gives the peak."""
    _, megabytes = output_and_peak(command)
    return Cost(best_seconds(lambda: output(command), budget), megabytes)


@dataclass(frozen=True)
class Workload:
    """Rows from `ascfast gen`, kept as files in a folder."""

    shape: str
    rows: int
    columns: int
    k: int

    def __str__(self) -> str:
        return f"{self.shape}, {self.rows:,} × {self.columns}, k = {self.k}"

    def gen(self, *flags: object) -> None:
        output([ASCFAST, "gen", self.shape, "-n", self.rows, "--columns", self.columns, "-k", self.k, *flags])

    def write(self, folder: Path) -> None:
        self.gen("-o", folder / "rows.npy", "--classes", folder / "classes.npy")

    def cluster(self, folder: Path) -> Command:
        return [ASCFAST, "cluster", folder / "rows.npy", "-k", self.k, "-o", folder / "labels.npy"]

    def rival_cost(self, name: str, folder: Path, budget: float) -> Cost:
        """Return the time of a peer's fit alone, and the peak of its process."""
        script = ROOT / "bench/rivals.py"
        command = [sys.executable, script, name, folder / "rows.npy", self.k, folder / "labels.npy", budget]
        printed, megabytes = output_and_peak(["env", *SLEEP_WHEN_IDLE, *command])
        return Cost(float(printed), megabytes)


def latest_nmi(folder: Path) -> float:
    """Score the labels that the command or a peer wrote last."""
    scores = json.loads(output([ASCFAST, "score", folder / "classes.npy", folder / "labels.npy", "--json"]))
    return float(scores["nmi"])


def duration(seconds: float) -> str:
    for unit, size in ("s", 1), ("ms", 1e-3):
        if seconds >= 0.9995 * size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"


def print_row(cells: Iterable[object]) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*names: str) -> None:
    print()
    print_row(names)
    print("|---" * len(names) + "|")
