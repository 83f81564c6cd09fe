import numpy as np
import pytest

from models_bench.summarize.ranker.generosity import generosities

pytest.importorskip("torch", reason="the ranker needs the models extra")
from models_bench.trees import Trees


def test_trees_do_not_learn_what_only_marks_a_generous_labellers_clips():
    generator = np.random.default_rng(0)
    marks = [0, 1] * 20
    tables = [np.column_stack([np.zeros(100), np.full(100, mark)]).astype(np.float32) for mark in marks]
    picks = [generator.random(100) < (0.7 if mark else 0.3) for mark in marks]

    def gap(offsets):
        trees = Trees.fit(tables, picks, trees=100, seed=0, on_tree=lambda *_: None, offsets=offsets)
        return np.diff(trees.log_odds(np.array([[0, 0], [0, 1]])))[0]

    assert abs(gap(generosities(picks))) < 0.2 < 1.2 < gap(None)


def test_a_clip_with_every_pick_or_none_has_a_finite_generosity():
    everything, nothing = generosities([np.ones(9, bool), np.zeros(9, bool)])
    assert everything == pytest.approx(-nothing)
    assert 1 < everything < 2
