import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from hmmtag.compute.hashing import build_table

keys = st.integers(0, 2**37 - 1)


@given(st.dictionaries(keys, st.integers(-1000, 1000), max_size=300), st.lists(keys))
def test_a_hash_table_is_a_dict(entries, others):
    table = build_table(
        np.array(list(entries), np.int64), np.array(list(entries.values()), np.int64)
    )
    asked = [*entries, *others, *(key ^ 1 for key in entries)]
    assert table(np.array(asked, np.int64)).tolist() == [entries.get(key, 0) for key in asked]


def test_the_key_0_always_finds_room_in_the_smallest_table():
    for seed in range(200):
        keys = np.append(0, np.random.default_rng(seed).integers(1, 2**62, 23))
        table = build_table(keys, np.arange(1, 25))
        assert (table(keys).tolist(), len(table.cells)) == (list(range(1, 25)), 48)
