"""Accuracy beside the peers, on awkward text, of --confidence, and after Baum-Welch."""

import copy
from pathlib import Path

import jieba
import numpy as np
import rjieba

import hmmtag
from tests import public
from tests.benchmarks import headline, inputs
from tests.benchmarks.measuring import HMMTAG, peer, row, shell, table
from tests.public import DAILY, DAILY_TUNING, EWT, GSD, HUNGARIAN, PKU, gold, words_of

XPOS = 5


def percent(share):
    return f"{100 * share:.2f}"


def crf_output(command, model, lines):
    inputs.save("crf.in", lines)
    shell(peer("crf.py", f"{command} {headline.crf_model(model)} < crf.in > crf.out"))
    return [line.split() for line in Path("crf.out").read_text("utf-8").splitlines()]


def crf_accuracy(model, truth):
    lines = [" ".join(word.replace(" ", "_") for word, _ in sentence) for sentence in truth]
    found = [[t.rpartition("/")[2] for t in tokens] for tokens in crf_output("tag", model, lines)]
    return public.tag_accuracy(truth, found)


def peers():
    table("Accuracy", "trained on, tested on", "hmmtag", "`--plain`", "peers")

    def both(about, training, truth, others="", task="tag"):
        models = (hmmtag.train(training, task=task, plain=plain) for plain in (False, True))
        reports = [hmmtag.evaluate(model, truth) for model in models]
        row(about, *(percent(r.accuracy if task == "tag" else r.f1) for r in reports), others)

    upos, penn = gold(EWT["test"]), gold(EWT["test"], column=XPOS)
    crf = f"CRF {percent(crf_accuracy('crf.upos', upos))}"
    both("EWT train, EWT test, universal tags", gold(EWT["train"]), upos, crf)
    perceptron = headline.perceptron().accuracy(penn)
    crf = f"CRF {percent(crf_accuracy('crf.penn', penn))}, NLTK's perceptron {percent(perceptron)}"
    both("the same, Penn tags", gold(EWT["train"], column=XPOS), penn, crf)
    both("Hungarian train, Hungarian dev", gold(HUNGARIAN["train"]), gold(HUNGARIAN["dev"]))
    daily, split = gold(DAILY), DAILY_TUNING.stop
    both("People's Daily to line 17,500, the rest, tags", daily[:split], daily[split:])
    for name, path in (("PKU test", PKU), ("GSDSimp dev", GSD)):
        truth = words_of(path, task="segment")
        lines = list(map("".join, truth))
        found = {"CRF": crf_output("segment", "crf.seg", lines)}
        found |= {"jieba": map(jieba.lcut, lines), "rjieba": map(rjieba.cut, lines)}
        scores = [f"{name} {percent(public.span_f1(truth, cut))}" for name, cut in found.items()]
        both(f"People's Daily, {name}, word F1", daily, truth, ", ".join(scores), "segment")


def variations():
    table("The bundled models on awkward text", "text", "measure", "%")
    tagger, truth = hmmtag.load("en-upos"), gold(EWT["test"])
    found = [[token.text for token in s] for s in tagger.tag_many(public.raw_lines(EWT["test"]))]
    row("raw EWT test", "token F1", percent(public.span_f1(words_of(EWT["test"]), found)))
    for about, sentences in {
        "EWT test, five sentences on a line": public.five_a_line(truth),
        "EWT test in lower case": public.respelled(truth, str.lower),
        "EWT test in capitals": public.respelled(truth, str.upper),
    }.items():
        row(about, "universal tags", percent(hmmtag.evaluate(tagger, sentences).accuracy))
    segmenter, truth = hmmtag.load("zh-seg"), gold(PKU, task="segment")
    listed = (public.ROOT / "hmmtag/text/simplified.txt").read_text("utf-8").split("\n")
    pairs = [pair for line in listed if not line.startswith("#") for pair in line.split()]
    traditional = {ord(simple): full for full, simple in reversed(pairs)}
    sentences = public.respelled(truth, lambda word: word.translate(traditional))
    about = "PKU test, each character respelled as Traditional"
    row(about, "word F1", percent(hmmtag.evaluate(segmenter, sentences).f1))
    held = segmenter.with_dictionary(inputs.JIEBA_DICTIONARY)
    row("PKU test with jieba's dictionary", "word F1", percent(hmmtag.evaluate(held, truth).f1))
    inputs.save("pku.txt", map("".join, words_of(PKU, task="segment")))
    shell(f"{HMMTAG} segment pku.txt | tee cut.txt | {HMMTAG} tag > tagged.txt")
    kept = public.span_f1(words_of("cut.txt", shape="words"), words_of("tagged.txt"))
    row("PKU test, `segment` piped into `tag`", "words kept, F1", percent(kept))


def confidence():
    columns = ("calibration error", "% of errors in the least confident tenth")
    table("Confidence", "model", "tested on", "temperature", *columns)
    for name, about, truth in (
        ("en-upos", "EWT test", gold(EWT["test"])),
        ("en-penn", "EWT test", gold(EWT["test"], column=XPOS)),
        ("zh-seg", "PKU test", gold(PKU, task="segment")),
    ):
        model = hmmtag.load(name)
        chances, right = public.judged(model, truth)
        caught = (~right[chances.argsort()[: len(right) // 10]]).sum() / (~right).sum()
        error = f"{public.calibration_error(chances, right):.4f}"
        row(f"`{name}`", about, model.card.temperature, error, f"{100 * caught:.0f}")


def temperatures():
    """Where the temperatures in models/metadata come from: the least log-loss on tuning data."""
    table("Temperatures", "model", "best on the tuning data")
    daily = gold(DAILY)
    earlier, tuning = daily[: DAILY_TUNING.start], daily[DAILY_TUNING]
    for name, model, truth in (
        ("en-upos", hmmtag.load("en-upos"), gold(EWT["dev"])),
        ("en-penn", hmmtag.load("en-penn"), gold(EWT["dev"], column=XPOS)),
        ("zh-seg", hmmtag.train(earlier, task="segment", lexicons=public.chinese_lists()), tuning),
        ("zh-pos", hmmtag.train(earlier, lexicons=[public.WORD_LISTS["cutword"]]), tuning),
    ):
        losses = {tenths / 10: log_loss(model, truth, tenths / 10) for tenths in range(10, 36)}
        row(f"`{name}`", min(losses, key=losses.get))


def log_loss(model, truth, temperature):
    model = copy.copy(model)
    model.card = model.card._replace(temperature=temperature)
    chances, right = public.judged(model, truth)
    return -np.log(np.where(right, chances, 1 - chances).clip(1e-9)).mean()


def baum_welch():
    steps = (1, 3, 10)
    columns = ("default model", "its base", *(f"after {count}" for count in steps))
    table("Universal tags on EWT test, by Baum-Welch iteration", "labelled sentences", *columns)
    training, truth = gold(EWT["train"]), gold(EWT["test"])
    inputs.save("unlabelled.txt", map(" ".join, words_of(EWT["train"])))
    for labelled in (training[::125], training[::12], training):
        hmmtag.train(labelled).save("start.yaml")
        models = [hmmtag.load("start.yaml"), hmmtag.load("start.yaml", plain=True)]
        for count in steps:
            options = f"-m start.yaml --tokenized --iterations {count} -o learned.yaml"
            shell(f"{HMMTAG} baum-welch unlabelled.txt {options}")
            models.append(hmmtag.load("learned.yaml"))
        row(f"{len(labelled):,}", *(percent(hmmtag.evaluate(m, truth).accuracy) for m in models))
