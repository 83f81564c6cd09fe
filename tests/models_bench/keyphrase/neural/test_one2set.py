from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from models_bench.keyphrase.one2set.settings import PRESETS
from models_bench.keyphrase.passages import whole_recording

torch = pytest.importorskip("torch", reason="One2Set needs the models extra")

from models_bench.keyphrase.neural.vocabulary import END, MARKS, NULL, PADDING, Source, Vocabulary  # noqa: E402
from models_bench.keyphrase.one2set.examples import example  # noqa: E402
from models_bench.keyphrase.one2set.model import Example, One2Set, assign  # noqa: E402

SETTINGS = replace(PRESETS["default"], width=16, feed_forward=16, slots=6, slot_words=3, dropout=0)
NOTHING = [NULL, PADDING, PADDING]
TARGETS = [[8, 9, END], [10, END, PADDING], NOTHING, [11, END, PADDING], NOTHING, NOTHING]


@given(st.integers(0, 1000))
def test_assignment_is_the_best_of_all_orders_within_each_half(seed):
    chances = torch.rand(6, 2, 12, generator=torch.Generator().manual_seed(seed))

    def total(rows):
        return sum(chances[n, k, row[k]] for n, row in enumerate(rows) for k in (0, 1) if row != NOTHING)

    orders = [
        [*present, *absent] for present in permutations(TARGETS[:3]) for absent in permutations(TARGETS[3:])
    ]
    assert assign(chances[None], torch.tensor([TARGETS])).tolist() == [max(orders, key=total)]


def test_the_loss_ignores_the_order_of_the_phrases_but_not_their_half():
    torch.manual_seed(0)
    model = One2Set(12, SETTINGS)

    def loss(order):
        return sum(model.losses([Example([8, 9, 10], [TARGETS[at] for at in order])]).values()).item()

    assert loss([0, 1, 2, 3, 4, 5]) == loss([2, 1, 0, 5, 4, 3]) != loss([3, 1, 2, 0, 4, 5])


def test_slots_differ_by_their_control_codes_and_do_not_see_each_other():
    model, source = One2Set(12, SETTINGS), torch.tensor([[8, 9, 10]])
    before = torch.full((1, 6, 2), 8)
    states = model.decode(before, model.encode(source), source)[0][0]
    before[0, 0] = 9
    changed = model.decode(before, model.encode(source), source)[0][0]
    assert not torch.allclose(states[0], states[1])
    assert [torch.equal(*both) for both in zip(states, changed, strict=True)] == [False] + [True] * 5


def test_every_weight_learns_in_bfloat16_too():
    model = One2Set(12, SETTINGS)
    with torch.autocast("cpu", torch.bfloat16):
        losses = model.losses([Example([8, 9, 10], TARGETS)])
    sum(losses.values()).backward()
    assert [name for name, weight in model.named_parameters() if weight.grad is None] == []


def test_targets_part_present_from_absent_and_leave_out_long_phrases():
    vocabulary = Vocabulary([*MARKS, "soft", "brush", "sky", "art"])
    source = Source(["soft", "brush", "sky"], whole_recording("talk", "en", "", []), vocabulary)
    phrases = ["art", "soft brushes", "sky"]
    assert example(source, phrases, SETTINGS) == (Example([8, 9, 10], TARGETS), False)
    assert example(source, ["soft brush sky", *phrases], SETTINGS) == (Example([8, 9, 10], TARGETS), True)
