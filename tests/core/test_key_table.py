import numpy as np
import pytest

from preorder.core.key_table import claim_slots, empty_table, find_slot, with_room


@pytest.mark.parametrize("count", [0, 1, 64, 1000])
def test_a_table_with_more_room_has_the_same_keys(count):
    keys = np.random.default_rng(count).integers(0, 2**63, count)
    table = empty_table(count)
    claim_slots(table, keys)
    with np.errstate(over="ignore"):  # uncompiled, NumPy warns where a hash wraps around
        larger = with_room(table, 4 * count)
        assert [larger[find_slot(larger, key)] for key in keys] == keys.tolist()
    assert np.count_nonzero(larger >= 0) == count
    assert len(larger) > 8 * count
