"""Boosted trees that correct a first guess at each row's log-odds. With too few rows, the guess stands."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
import torch
from numpy.typing import NDArray

from models_bench.run_folder import CURVE, CurvePoint, curve_lines
from workspace.progress import Progress

PARAMETERS = {
    "objective": "binary",
    "learning_rate": 0.03,
    "num_leaves": 15,
    "max_bin": 63,
    "min_data_in_leaf": 40,
    "min_sum_hessian_in_leaf": 2,
    "lambda_l2": 20,
    "feature_fraction": 0.3,
    "deterministic": True,
    "force_col_wise": True,
    "verbosity": -1,
}


class Trees:
    """A table's first column is the guess."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._booster = lightgbm.Booster(model_str=text)

    @classmethod
    def fit(
        cls,
        tables: Sequence[NDArray[Any]],
        truths: Sequence[NDArray[np.bool_]],
        *,
        trees: int,
        seed: int,
        on_tree: Callable[[int, float], None],
        offsets: Sequence[float] | None = None,
    ) -> "Trees":
        """`on_tree` hears each tree's number, from 1, and the training loss after it.

        A table's offset adds to its guesses in training only, so that the trees need not explain it.
        """
        table = np.concatenate(tables)
        guesses = table[:, 0] if offsets is None else table[:, 0] + np.repeat(offsets, list(map(len, tables)))
        rows = lightgbm.Dataset(table, np.concatenate(truths).astype(np.float32), init_score=guesses)
        booster = lightgbm.train(
            PARAMETERS | {"seed": seed % 2**31, "num_threads": torch.get_num_threads()},
            rows,
            num_boost_round=trees,
            valid_sets=[rows],
            callbacks=[lambda now: on_tree(now.iteration + 1, float(now.evaluation_result_list[0][2]))],
        )
        return cls(booster.model_to_string())

    def log_odds(self, table: NDArray[Any]) -> NDArray[np.float64]:
        if not len(table):
            return np.empty(0)
        return np.asarray(table[:, 0] + self._booster.predict(table, raw_score=True, num_threads=1))


def grow_trees(
    tables: Sequence[NDArray[Any]],
    truths: Sequence[NDArray[np.bool_]],
    *,
    trees: int,
    seed: int,
    folder: Path,
    progress: Progress,
    offsets: Sequence[float] | None = None,
) -> Trees:
    """Fits them, with their loss as the run's curve."""
    with (folder / CURVE).open("wb", buffering=0) as curve:

        def on_tree(tree: int, loss: float) -> None:
            curve.write(curve_lines([CurvePoint(tree, loss)]))
            progress.advance("Growing trees", tree, trees)

        return Trees.fit(tables, truths, trees=trees, seed=seed, on_tree=on_tree, offsets=offsets)
