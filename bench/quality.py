"""Prints the mean AMI and the time of ascfast and its alternatives on labelled data. `make bench-quality` runs it."""

import argparse
import json
import multiprocessing
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import mean
from typing import TypedDict

import labelled
import numpy as np
from alternatives import PEERS, Task, applies, run, warm_up
from labelled import FLAGS, Labelled
from measure import ASCFAST, SLEEP_WHEN_IDLE, duration, output, print_header, print_row, seconds_of

SEEDS = 0, 1, 2
GIVEN_K, WITHOUT_K = "ascfast, given k", "ascfast"
METHODS = [GIVEN_K, "k-means", WITHOUT_K, *(peer for peer in PEERS if peer != "k-means")]


class Score(TypedDict):
    seconds: float
    # By treatment. It is empty if the peer did not finish.
    ami: dict[str, float]


# By set. None stands where the method does not apply.
Scores = dict[str, Score | None]


def score_ascfast(one: Labelled, k: object) -> Score:
    seconds, amis = [], []
    with tempfile.NamedTemporaryFile(suffix=".npy") as labels:
        command = [ASCFAST, "cluster", one.path, "-k", k, "-o", labels.name, *FLAGS[one.kind]]
        for seed in SEEDS:
            seconds.append(seconds_of(partial(output, [*command, "--seed", seed])))
            amis.append(one.ami(np.load(labels.name)))
    return Score(seconds=mean(seconds), ami={"default": mean(amis)})


def score_peer(peer: str, sets: list[Labelled], cap: float) -> Iterator[tuple[Labelled, Score | None]]:
    """One process serves every set, so that numba compiles once. A new one follows if the cap ends it."""
    start_worker = partial(ProcessPoolExecutor, 1, multiprocessing.get_context("spawn"))
    worker = None
    for one in sets:
        raw = one.read()
        start = time.perf_counter()
        task = Task(one.prepare(raw), one.k, unit_length=one.kind in ("embeddings.npy", "counts.npz"))
        preparation = time.perf_counter() - start
        if not applies(peer, task.data):
            yield one, None
            continue
        if worker is None:
            worker = start_worker()
            worker.submit(warm_up, peer).result()
        try:
            seconds, labels = worker.submit(run, peer, task, cap).result()
        except BrokenProcessPool:
            worker, seconds, labels = None, 0, {}
        yield one, Score(seconds=preparation + seconds, ami={name: one.ami(labels[name]) for name in labels})
    if worker:
        worker.shutdown()


def best_mean_ami(scores: list[Score]) -> str:
    """A peer gets the treatment that serves these sets best."""
    return f"{max(mean(score['ami'][name] for score in scores) for name in scores[0]['ami']):.3f}"


def total_time(scores: list[Score]) -> str:
    return duration(sum(score["seconds"] for score in scores))


def cell(scores: Scores, sets: list[Labelled], summary: Callable[[list[Score]], str]) -> str:
    tried = [score for one in sets if (score := scores.get(str(one)))]
    finished = [score for score in tried if score["ami"]]
    if not finished:
        return "unfinished" if tried else ""
    return summary(finished) + (f" (on {len(finished)})" if len(finished) < len(sets) else "")


def print_table(
    title: str, rows: dict[str, list[Labelled]], results: dict[str, Scores], summary: Callable[[list[Score]], str]
) -> None:
    print_header(title, "sets", *METHODS)
    for name, sets in rows.items():
        print_row([name, len(sets), *(cell(results.get(method, {}), sets, summary) for method in METHODS)])


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=labelled.__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=list(PEERS), help="which to run; default: all")
    parser.add_argument("--cap", type=float, default=120, help="a peer's processor seconds on one set; default: 120")
    parser.add_argument("--keep", type=Path, help="a JSON file of the peers' results; those in it are not run again")
    parser.add_argument("--each", action="store_true", help="print a row for each set, with its own best treatment")
    return parser.parse_args()


def main() -> None:
    options = arguments()
    os.environ.update(dict(setting.split("=") for setting in SLEEP_WHEN_IDLE))
    groups = {folder.resolve().name: labelled.group(folder) for folder in options.folders}
    sets = [one for group in groups.values() for one in group]
    results: dict[str, Scores] = json.loads(options.keep.read_text()) if options.keep and options.keep.exists() else {}
    for peer in options.peers:
        scores = results.setdefault(peer, {})
        for one, score in score_peer(peer, [one for one in sets if str(one) not in scores], options.cap):
            scores[str(one)] = score
            print(peer, one, cell(scores, [one], total_time), file=sys.stderr)
            if options.keep:
                options.keep.write_text(json.dumps(results, indent=1))
    results[GIVEN_K] = {str(one): score_ascfast(one, one.k) for one in sets}
    results[WITHOUT_K] = {str(one): score_ascfast(one, "auto") for one in sets}

    if options.each:
        print_table("AMI", {str(one): [one] for one in sets}, results, best_mean_ami)
    print_table("mean AMI", groups, results, best_mean_ami)
    print_table("total time", groups | {"all": sets}, results, total_time)


if __name__ == "__main__":
    main()
