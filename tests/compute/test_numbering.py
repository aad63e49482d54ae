import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hmmtag.compute.hashing import HashTable
from hmmtag.compute.numbering import BitTable, number_keys

keys = st.lists(st.integers(0, 300), max_size=100) | st.lists(st.integers(0, 2**36), max_size=100)


@given(keys, keys, st.integers(0, 9))
def test_keys_are_numbered_in_order_and_others_get_0(given_keys, others, first):
    numbers = {key: number for number, key in enumerate(sorted(set(given_keys)), first)}
    table = number_keys(np.array(given_keys, np.int64), first)
    asked = [*given_keys, *others, *(key + 1 for key in given_keys)]
    assert table(np.array(asked, np.int64)).tolist() == [numbers.get(key, 0) for key in asked]


@pytest.mark.parametrize(("spacing", "kind"), [(50, BitTable), (5000, HashTable)])
def test_memory_follows_the_distinct_keys(spacing, kind):
    table = number_keys(np.arange(1000).repeat(3) * spacing)
    assert isinstance(table, kind) and table.array.nbytes < 40 * 1000
