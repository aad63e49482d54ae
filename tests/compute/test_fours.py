import numpy as np

from hmmtag.compute.fours import add_overlapping, in_fours


def test_it_adds_as_a_loop_does_up_to_the_limits_of_16_bits():
    for seed in range(50):
        rng = np.random.default_rng(seed)
        table = rng.choice([-27_768, -1, 0, 1, 27_767], (12, 8)).astype(np.int16)
        blocks = rng.choice([-1000, -1, 0, 1, 1000], (5, 3, 8)).astype(np.int16)
        firsts, expected = rng.integers(0, 10, 5), table.astype(int)
        for first, block in zip(firsts, blocks, strict=True):
            expected[first : first + 3] += block
        add_overlapping(table, firsts, in_fours(blocks))
        assert table.tolist() == expected.tolist()
