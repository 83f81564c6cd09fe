import pytest
from msgspec.structs import replace

from models_bench.folds import deal_folds
from tests.models_bench.releases import lesson, write_release


@pytest.mark.parametrize(
    ("examples", "folds"),
    [
        (["a1", "b", "a2", "c", "b"], [0, 1, 0, 2, 1]),
        (["a1", "a2", "a1"], [0, 1, 0]),
        (["b", "b", "b", "b"], [0, 1, 2, 0]),
    ],
    ids=["by group", "one group, by recording", "one recording, by example"],
)
def test_folds_keep_together_the_largest_unit_that_leaves_two(tmp_path, examples, folds):
    lessons = [lesson(name, "train") for name in ("a1", "a2", "b", "c")]
    release = write_release(tmp_path, [(replace(row, group=row.id[0]), rows) for row, rows in lessons])
    assert deal_folds(release, examples, 3) == folds
