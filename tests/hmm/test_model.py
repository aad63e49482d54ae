import pickle

import numpy as np
import pytest
from hmmlearn.hmm import CategoricalHMM

from hmmtag.errors import HmmtagError
from hmmtag.hmm.baum_welch import random_parameters
from hmmtag.hmm.model import HMM

BOXES = HMM(
    [0.2, 0.4, 0.4],
    [[0.5, 0.2, 0.3], [0.3, 0.5, 0.2], [0.2, 0.3, 0.5]],
    [[0.5, 0.5], [0.4, 0.6], [0.7, 0.3]],
)


@pytest.mark.parametrize("seed", range(8))
def test_agrees_with_hmmlearn(seed):
    rng = np.random.default_rng(seed)
    states, symbols = rng.integers(2, 9), rng.integers(2, 12)
    ours = HMM(*random_parameters(states, symbols, rng)[:3])
    sequences = [rng.integers(0, symbols, length) for length in rng.integers(1, 400, 12)]
    theirs = CategoricalHMM(states, n_features=symbols, init_params="", n_iter=1)
    theirs.startprob_, theirs.transmat_ = ours.start.copy(), ours.transition.copy()
    theirs.emissionprob_ = ours.emission.copy()

    def close(found, expected):
        np.testing.assert_allclose(found, expected, rtol=1e-8)

    close(ours.score_many(sequences), [theirs.score(each[:, None]) for each in sequences])
    for each, best in zip(sequences, ours.viterbi_many(sequences), strict=True):
        close(ours.posteriors(each), theirs.predict_proba(each[:, None]))
        close(best.log_probability, theirs.decode(each[:, None])[0])
    fitted, _ = ours.baum_welch(sequences, iterations=1)
    theirs.fit(np.concatenate(sequences)[:, None], list(map(len, sequences)))
    close(fitted.start, theirs.startprob_)
    close(fitted.transition, theirs.transmat_)
    close(fitted.emission, theirs.emissionprob_)


@pytest.mark.parametrize("length", [1, 3, 1000])
def test_forward_times_backward_is_the_likelihood_at_every_position(length):
    sequence = np.random.default_rng(0).integers(0, 2, length)
    joint = BOXES.forward(sequence) + BOXES.backward(sequence)
    np.testing.assert_allclose(np.logaddexp.reduce(joint, axis=1), BOXES.score(sequence))


def test_a_million_symbols_neither_underflow_nor_overflow():
    flip = HMM([0.5, 0.5], [[0.5, 0.5], [0.5, 0.5]], [[0.9, 0.1], [0.1, 0.9]])
    sequence = np.random.default_rng(0).integers(0, 2, 1_000_000)
    assert flip.score(sequence) == pytest.approx(1e6 * np.log(0.5))
    best = flip.viterbi(sequence)
    assert (best.states == sequence).all()
    assert best.log_probability == pytest.approx(1e6 * np.log(0.45))


def test_a_model_that_never_forgets_its_start_is_still_exact():
    stubborn = HMM([0.5, 0.5], np.eye(2), [[0.5, 0.25, 0.25], [0.5, 0.5, 0]])
    sequence = [1] + [0] * 2000 + [2]
    assert not stubborn.viterbi(sequence).states.any()
    assert stubborn.posteriors(sequence)[:, 0] == pytest.approx(1)


def test_a_state_that_falls_far_behind_can_still_win():
    stubborn = HMM([0.5, 0.5], np.eye(2), [[0.9, 0.1, 0], [0.1, 0.8, 0.1]])
    assert stubborn.score([0] * 400 + [2]) == pytest.approx(np.log(0.5) + 401 * np.log(0.1))


@pytest.mark.parametrize("runs", [(330, 800), (3, 5), (2000, 1500)])
def test_a_left_to_right_model_agrees_with_hmmlearn(runs):
    ours = HMM([1, 0], [[0.9, 0.1], [0, 1]], [[0.9, 0.1], [0.1, 0.9]])
    sequence = np.repeat([1, 0], runs)
    theirs = CategoricalHMM(2, init_params="", n_iter=1, implementation="log")
    theirs.startprob_, theirs.transmat_ = ours.start.copy(), ours.transition.copy()
    theirs.emissionprob_ = ours.emission.copy()
    assert ours.score(sequence) == pytest.approx(theirs.score(sequence[:, None]), rel=1e-10)
    assert ours.posteriors(sequence) == pytest.approx(theirs.predict_proba(sequence[:, None]))
    fitted, _ = ours.baum_welch([sequence], iterations=1)
    assert fitted.transition[0] == pytest.approx(theirs.fit(sequence[:, None]).transmat_[0])
    assert fitted.emission[0] == pytest.approx(theirs.emissionprob_[0])


def test_likelihood_never_falls_and_zeros_stay_zero():
    _, sequences = BOXES.sample(50, 20, seed=1)
    start = HMM([1, 0], [[0.5, 0.5], [0, 1]], [[0.6, 0.4], [0.3, 0.7]])
    fitted, history = start.baum_welch(sequences, iterations=15, tolerance=0)
    assert len(history) == 15 and (np.diff(history) > -1e-9).all()
    assert fitted.start[1] == 0 and fitted.transition[1, 0] == 0


def test_an_impossible_sequence():
    model = HMM([1], [[1]], [[1, 0]])
    assert model.score_many([[0], [1, 0], [], [0]]).tolist() == pytest.approx([0, -np.inf, 0, 0])
    for method in (model.viterbi, model.posteriors, lambda each: model.baum_welch([each])):
        with pytest.raises(HmmtagError, match="cannot produce"):
            method([0, 1])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: HMM([0.5, 0.4], np.eye(2), np.eye(2)), "each row of start"),
        (lambda: HMM([1], np.eye(2), np.eye(2)), "start has 1 states"),
        (lambda: HMM([1], [[1]], [[np.nan, 1]]), "each row of emission"),
        (lambda: BOXES.score([2]), "integers from 0 to 1"),
        (lambda: BOXES.score([0.5]), "integers from 0 to 1"),
        (lambda: BOXES.baum_welch([0, 1]), "each a flat list"),
        (lambda: BOXES.sample(1, 0), "length must be at least 1"),
    ],
)
def test_wrong_arguments(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_pickles():
    assert pickle.loads(pickle.dumps(BOXES)).score([0, 1, 0]) == pytest.approx(np.log(0.130218))


def test_a_column_of_symbols_is_one_sequence():
    model = HMM([0.6, 0.4], [[0.7, 0.3], [0.4, 0.6]], [[0.1, 0.4, 0.5], [0.6, 0.3, 0.1]])
    column = np.array([[0], [1], [2]])
    assert np.exp(model.score(column)) == pytest.approx(0.033612)
    assert np.exp(model.score_many([column, [0]])).tolist() == pytest.approx([0.033612, 0.3])
    assert model.viterbi(column).states.tolist() == [1, 0, 0]
    assert model.posteriors(column).shape == (3, 2)
    for method in (model.score_many, model.viterbi_many, model.baum_welch):
        with pytest.raises(ValueError, match="one sequence or T"):
            method(column)
