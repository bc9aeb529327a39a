"""A whole experiment: draws boards, labels them, fits a small network, searches with it, and compares it with tables.

python crates/optile-py/examples/learn_heuristic.py --size 4x4 --train 100000 --test 100
"""

import argparse
import time
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

import optile

Boards = NDArray[np.int32]
Values = NDArray[np.float64]


class Network:
    """Manhattan distance, plus a correction from linear conflicts and a hidden layer over the tiles' cells.

    The hidden weights stay random, and the output weights are fitted by ridge regression.
    """

    def __init__(self, cells: int, hidden: int, seed: int) -> None:
        self.first = np.random.default_rng(seed).normal(size=(cells, cells, hidden)) / np.sqrt(cells)
        self.last = np.zeros(hidden + 3)

    def features(self, boards: Boards) -> Values:
        tiles = boards.reshape(len(boards), -1)
        hidden = np.sum([weights[column] for weights, column in zip(self.first, tiles.T, strict=True)], axis=0)
        formulas = [optile.estimate(boards, name) for name in ("manhattan", "linear-conflict")]
        return np.column_stack([*formulas, np.ones(len(boards)), np.maximum(hidden, 0)])

    def fit(self, boards: Boards, lengths: NDArray[np.int64]) -> None:
        gram, moments = np.eye(len(self.last)), np.zeros(len(self.last))
        for first in range(0, len(boards), 4096):
            features = self.features(boards[first : first + 4096])
            gram += features.T @ features
            moments += features.T @ (lengths[first : first + 4096] - features[:, 0])
        self.last = np.linalg.solve(gram, moments).astype(np.float64)

    def __call__(self, boards: Boards) -> Values:
        features = self.features(boards)
        return features[:, 0] + features @ self.last


def compare_values(network: Network, boards: Boards, labels: optile.Labels) -> None:
    values = {name: optile.estimate(boards, name) for name in ("manhattan", "linear-conflict", "zero-aware")}
    reports = {name: optile.overestimates(value, boards, labels) for name, value in values.items()}
    reports["network"] = optile.overestimates(network, boards, labels)
    print(f"\n{'heuristic':<18}{'mean value':>12}{'mean error':>12}{'too high':>10}{'by at most':>12}")
    for name, report in reports.items():
        errors = f"{report.mean_absolute_error:>12.2f}{report.rate:>10.1%}{report.max_excess:>12.2f}"
        print(f"{name:<18}{report.mean_value:>12.2f}{errors}")


def compare_searches(network: Network, boards: Boards, labels: optile.Labels) -> None:
    searches: dict[str, Callable[[Boards], optile.Answer]] = {
        "network, A*": lambda board: optile.search(board, network, weight=1.5, batch_size=20),
        "network, beam": lambda board: optile.search(board, network, beam=100),
        "tables, IDA*": lambda board: optile.solve(board, heuristic="zero-aware"),
    }
    print(f"\n{'search':<18}{'solved':>8}{'mean length':>13}{'shortest':>10}{'proved':>8}{'nodes':>10}{'ms':>8}")
    for name, search in searches.items():
        began = time.perf_counter()
        answers = [search(board) for board in boards]
        milliseconds = 1000 * (time.perf_counter() - began) / len(boards)
        lengths = [answer.length for answer in answers if answer.length is not None]
        shortest = sum(answer.length == optimum for answer, optimum in zip(answers, labels.lengths, strict=True))
        proved = sum(answer.status == "optimal" for answer in answers)
        nodes = np.mean([answer.generated for answer in answers])
        counts = f"{len(lengths):>8}{np.mean(lengths):>13.2f}{shortest:>10}{proved:>8}"
        print(f"{name:<18}{counts}{nodes:>10.0f}{milliseconds:>8.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", default="3x3", help="width by height")
    parser.add_argument("--train", type=int, default=5000, help="boards to learn from")
    parser.add_argument("--test", type=int, default=50, help="other boards to compare on")
    parser.add_argument("--hidden", type=int, default=256, help="units of the hidden layer")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()

    # Uniform boards are all far from the goal, and a search needs good values near it too.
    walks = range(2, 42, 4)
    each = max(1, args.train // (2 * len(walks)))
    near = [optile.random(args.size, each, seed=args.seed + walk, walk=walk) for walk in walks]
    train = np.concatenate([optile.random(args.size, each * len(walks), seed=args.seed), *near])
    test = optile.random(args.size, args.test, seed=args.seed + 1)
    train = train[~(train[:, np.newaxis] == test).all(axis=(2, 3)).any(axis=1)]

    train_labels, test_labels = optile.solve_many(train), optile.solve_many(test)
    print(f"{args.size}: {len(train)} boards to learn from, and {len(test)} to test on")
    print(f"Their optimal lengths average {train_labels.lengths.mean():.2f} and {test_labels.lengths.mean():.2f}")

    network = Network(train[0].size, args.hidden, args.seed)
    network.fit(train, train_labels.lengths)
    compare_values(network, test, test_labels)
    compare_searches(network, test, test_labels)


if __name__ == "__main__":
    main()
