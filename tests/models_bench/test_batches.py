from hypothesis import given
from hypothesis import strategies as st

from models_bench.batches import Batches, shortest_first
from models_bench.keyphrase.neural.settings import TrainingSettings


@given(st.lists(st.integers(1, 50), min_size=1, max_size=60), st.integers(1, 5), st.booleans())
def test_each_epoch_holds_each_example_once_whichever_step_is_asked_for_first(lengths, size, buckets):
    settings = TrainingSettings(epochs=2, batch_size=size, length_buckets=buckets, learning_rate=1)
    forwards, backwards = Batches(lengths, settings, 0), Batches(lengths, settings, 0)
    steps = range(1, forwards.steps + 1)
    met = [at for step in steps for at in forwards.of_step(step)[0]]
    assert sorted(met[: len(lengths)]) == sorted(met[len(lengths) :]) == list(range(len(lengths)))
    assert [backwards.of_step(step) for step in steps[::-1]][::-1] == list(map(forwards.of_step, steps))


def test_batches_hold_examples_of_like_length():
    settings = TrainingSettings(epochs=1, batch_size=2, length_buckets=True, learning_rate=1)
    batches = Batches([9, 1, 8, 2], settings, 0)
    assert (
        sorted(batches.of_step(1) + batches.of_step(2)) == shortest_first([9, 1, 8, 2], 2) == [[1, 3], [2, 0]]
    )
