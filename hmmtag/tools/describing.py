"""A model, or what it knows of one word, in words."""

from collections.abc import Iterator

import numpy as np

from hmmtag.compute.arrays import Floats
from hmmtag.model.base import UNSEEN, Base, smooth
from hmmtag.model.counts import Model
from hmmtag.scoring.tags.scorer import ContextScorer
from hmmtag.segmenting.segmenter import Segmenter
from hmmtag.tagging.tagger import Tagger
from hmmtag.text.text import Text
from hmmtag.tools.drawing import aligned

_WIDEST_MATRIX = 20  # tags; with more, each row lists only its likeliest successors
_SUCCESSORS = 6


def describe(name: str, digest: str, model: Model, whole_matrix: bool) -> Iterator[str]:
    facts = [["model", f"{name} ({digest[:12]})"], ["task", model.task]]
    unit = "characters" if model.task == "segment" else "words"
    size = f"{len(model.tags):,} tags, {len(model.symbols):,} different {unit}"
    if model.counted:
        tokens, sentences = model.emission.values.sum(), model.start.values.sum()
        size += f", from {tokens:,} tokens in {sentences:,} sentences"
    facts += [["size", size], ["smoothing", _smoothing(model)]]
    facts += [["word list", f"{x.name}, {len(x.frequencies):,} entries"] for x in model.lexicons]
    facts += [
        [key, " ".join(text.split())]
        for key, text in zip(("source", "terms"), model.metadata[:2], strict=True)
        if text
    ]
    yield from aligned([list(map(str, fact)) for fact in facts])

    meanings, totals = dict(model.metadata.meanings), model.tag_totals()
    rows = [
        [tag, f"{total:,.10g}" if model.emission.counted else "", meanings.get(tag, "")]
        for tag, total in zip(model.tags, totals, strict=True)
    ]
    heading = ["tag", "count" * model.emission.counted, "meaning" * bool(meanings)]
    yield from ["", *aligned([heading, *rows]), "", "transitions of the base: P(next tag | tag)"]
    tables = smooth(model)
    matrix, following = np.vstack([tables.start, tables.transition]), model.tags
    if tables.stops:
        matrix = np.column_stack([matrix, np.append(0, tables.end)])
        following += ("(stop)",)
    moves = zip(["(start)", *model.tags], matrix, strict=True)
    if whole_matrix or len(model.tags) <= _WIDEST_MATRIX:
        yield from aligned(
            [["", *following], *([tag, *(f"{p:.4g}" for p in row)] for tag, row in moves)]
        )
    else:
        yield from aligned([[tag, *_likeliest(following, row)] for tag, row in moves])
        yield "(the likeliest only; --transitions shows them all)"


def _smoothing(model: Model) -> str:
    if not (model.start.counted or model.transition.counted or model.emission.counted):
        return "none: the file holds probabilities" + ", of a partial model" * model.partial
    names = {0.0: "none (maximum likelihood)", 1.0: "add-one"}
    base = names.get(model.alpha, f"add-{model.alpha:g}")
    if model.context is None:
        return f"{base}, first order{', closed vocabulary' * model.closed_vocabulary}"
    method = "discounted Witten-Bell" if model.task == "tag" else "Kneser-Ney"
    return f"{base} base, with {len(model.context.unit):,} context rows ({method})"


def _likeliest(tags: tuple[str, ...], row: Floats) -> list[str]:
    return [f"{tags[tag]} {row[tag]:.3f}" for tag in (-row).argsort(kind="stable")[:_SUCCESSORS]]


def describe_word(analyser: Tagger | Segmenter, word: str) -> Iterator[str]:
    model = analyser.counts()
    base = Base(smooth(model))
    if lists := [each.name for each in model.lexicons if f"\n{word}\n" in "\n" + each.words]:
        yield f"{word}: listed in {', '.join(lists)}"
    if isinstance(analyser, Segmenter):
        yield f"{word}: seen {model.words.get(word, 0):,} times as a word"
        yield f"cut on its own: {' '.join(analyser.segment(word))}"
        for character in dict.fromkeys("".join(word.split())):
            yield from ["", *_describe_symbol(model, base, character)]
        return
    if isinstance(analyser.scorer, ContextScorer):
        known = not analyser.prepare(*Text.of_words([[word]]))[1].guessed()[0]
        if base.number([word])[0] != UNSEEN:
            yield from _describe_symbol(model, base, word)
        else:
            yield f"{word}: {'known in another spelling' if known else 'not seen in training'}"
        candidates = analyser.scorer.candidates(Text.of_lines([word]).normalised().text)
        listed = ", ".join(f"{model.tags[tag]} {chance:.3f}" for tag, chance in candidates)
        yield f"{'candidates' if known else 'guessed from its form'}, with P(tag | word): {listed}"
    else:
        yield from _describe_symbol(model, base, word)


def _describe_symbol(model: Model, base: Base, symbol: str) -> list[str]:
    number = base.number([symbol])
    chances = base.emission(number)[0]
    if not chances.any():
        return [f"{symbol}: the model cannot emit it"]
    cells = model.emission.columns == number[0] - UNSEEN - 1
    counts = np.bincount(model.emission.rows[cells], model.emission.values[cells], len(model.tags))
    shown = counts.nonzero()[0] if counts.any() else chances.nonzero()[0]
    counted = model.emission.counted
    rows = [
        [model.tags[tag], f"{counts[tag]:,.10g}" * counted, f"{chances[tag]:.6g}"]
        for tag in sorted(shown, key=lambda tag: (-counts[tag], -chances[tag]))
    ]
    title = "not seen in training, so it takes the unseen slot" if number[0] == UNSEEN else "known"
    return [f"{symbol}: {title}", *aligned([["tag", "count" * counted, "P(symbol | tag)"], *rows])]
