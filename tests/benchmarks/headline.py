"""hmmtag beside its peers."""

import pickle
from collections import deque

import jieba
import numpy as np
from hmmlearn.hmm import CategoricalHMM
from nltk.tag.perceptron import PerceptronTagger
from nltk.tokenize import NLTKWordTokenizer

import hmmtag
from hmmtag.model.base import Base, smooth
from tests.benchmarks.inputs import KEPT
from tests.benchmarks.measuring import (
    HMMTAG,
    PYTHON,
    peak_megabytes,
    peer,
    row,
    seconds,
    shell,
    shown,
    table,
)
from tests.public import DAILY, EWT, GSD, raw_lines, words_of

COLUMNS = ("work", "beside", "hmmtag", "peer", "times as fast")
TRAIN_CRF = {
    "crf.upos": peer("crf.py", f"train-tagger '{EWT['train']}' '{KEPT}/crf.upos' 4"),
    "crf.penn": peer("crf.py", f"train-tagger '{EWT['train']}' '{KEPT}/crf.penn' 5"),
    "crf.seg": peer("crf.py", f"train-segmenter '{DAILY}' '{KEPT}/crf.seg'"),
}


def compare(work, beside, ours, theirs, per=1, **options):
    """`theirs` may be a time, where the peer is too slow to run again."""
    if isinstance(theirs, float):
        (our_time,), their_time = seconds(ours, **options), theirs
    else:
        our_time, their_time = seconds(ours, theirs, **options)
    row(
        work, beside, shown(our_time / per), shown(their_time / per), f"{their_time / our_time:.2f}"
    )


def once(command):
    return seconds(command, runs=1, warm_up=False)[0]


def crf_model(name):
    KEPT.mkdir(exist_ok=True)
    if not (KEPT / name).exists():
        shell(TRAIN_CRF[name])
    return f"'{KEPT / name}'"


def perceptron():
    KEPT.mkdir(exist_ok=True)
    tagger, path = PerceptronTagger(load=False), KEPT / "perceptron.pickle"
    if not path.exists():
        tagger.train(list(hmmtag.read_corpus(EWT["train"], column=5)))
        path.write_bytes(pickle.dumps(tagger))
    return pickle.loads(path.read_bytes())


def bulk():
    table("Bulk, whole process", *COLUMNS)
    for arguments, name in (
        ("segment", "rjieba"),
        ("segment -j 1", "rjieba"),
        ("segment --search", "rjieba.search"),
        ("segment -u jieba.dict", "rjieba"),
        ("tag", "rjieba.tag"),
    ):
        ours, theirs = f"{HMMTAG} {arguments} < zh55.txt", peer("cut.py", f"{name} < zh55.txt")
        shell(f"{HMMTAG} {arguments} < zh1.txt")
        compare(f"`{arguments}`, 55 MB of Chinese", name, ours, theirs, runs=3, warm_up=False)
    crf = once(peer("crf.py", f"tag {crf_model('crf.upos')} < en25.tokens"))
    compare("`tag`, 5M English tokens", "python-crfsuite", f"{HMMTAG} tag < en25.txt", crf, runs=3)
    if not (model := KEPT / "ewt.udpipe").exists():
        shell(peer("udpipe.py", f"train '{EWT['train']}' '{model}'"))
    udpipe = once(peer("udpipe.py", f"annotate '{model}' < documents.txt"))
    compare("`annotate`, 311,000 words", "UDPipe 1", f"{HMMTAG} annotate < documents.txt", udpipe)


def start_up():
    table("One sentence, whole process", *COLUMNS)
    runs = {
        "`en-penn`": "tag < en1.txt",
        "`en-upos`": "tag -m en-upos < en1.txt",
        "`zh-seg`": "segment < zh1.txt",
        "`zh-pos`": "tag < zh1.txt",
    }
    imports = f"{PYTHON} -c 'import numpy, click'"
    for model, arguments in runs.items():
        compare(model, "`import numpy, click`", f"{HMMTAG} {arguments}", imports, runs=21)
    empty = "$(mktemp -d -p .)"
    jieba_s = f"TMPDIR={empty} {peer('cut.py', 'jieba < zh1.txt')}"
    for model, arguments in runs.items():
        ours = f"HMMTAG_CACHE={empty} {HMMTAG} {arguments}"
        compare(f"{model}, first run", "jieba's first run", ours, jieba_s, runs=3, warm_up=False)


def calls():
    table("One sentence a call", *COLUMNS)
    tagger, segmenter, theirs = hmmtag.load("en-penn"), hmmtag.load("zh-seg"), perceptron()
    tokens, raw = words_of(EWT["test"]), raw_lines(EWT["test"])
    split, chinese = NLTKWordTokenizer().tokenize, raw_lines(GSD)

    def each(function, sentences):
        # Results are dropped: kept, they make the collector walk all that the peers have loaded.
        return lambda: deque(map(function, sentences), maxlen=0)

    compare(
        "one list of words a call",
        "NLTK's perceptron",
        each(tagger.tag, tokens),
        each(theirs.tag, tokens),
        len(tokens),
    )
    with_tokenizer = each(lambda line: theirs.tag(split(line)), raw)
    compare(
        "one raw sentence a call",
        "the same, tokenising",
        each(tagger.tag, raw),
        with_tokenizer,
        len(raw),
    )
    compare(
        "one Chinese sentence a call",
        "jieba",
        each(segmenter.segment, chinese),
        each(jieba.lcut, chinese),
        len(chinese),
        runs=21,
    )


def textbook():
    table("A plain HMM, in process", *COLUMNS)
    base = Base(smooth(hmmtag.load("en-upos").counts()))
    emission = base.emission(np.arange(1, len(base.numbers) + 2)).T
    ours = hmmtag.HMM(base.tables.start, base.tables.transition, emission)
    sequences = [base.number(words) - 1 for words in words_of(EWT["train"])]
    flat, lengths = np.concatenate(sequences)[:, None], list(map(len, sequences))

    def oracle():
        model = CategoricalHMM(
            17, n_features=emission.shape[1], implementation="scaling", init_params="", n_iter=1
        )
        model.startprob_, model.transmat_, model.emissionprob_ = (
            ours.start,
            ours.transition,
            ours.emission,
        )
        return model

    compare(
        "a Baum-Welch iteration",
        "hmmlearn",
        lambda: ours.baum_welch(sequences, 1),
        lambda: oracle().fit(flat, lengths),
    )
    compare(
        "likelihood",
        "hmmlearn",
        lambda: ours.score_many(sequences),
        lambda: oracle().score(flat, lengths),
    )
    compare(
        "plain decoding",
        "hmmlearn",
        lambda: ours.viterbi_many(sequences),
        lambda: oracle().decode(flat, lengths),
    )


def memory():
    columns = ("MB", "with ten times the input", "with shared pages counted twice", "first run")
    table("Peak memory, two processes together", "work", *columns)
    for about, arguments, name in (
        ("`segment`, 55 MB", "segment", "zh55.txt"),
        ("`tag`, 5M English tokens", "tag", "en25.txt"),
        ("`tag`, 5.5 MB of Chinese", "tag", "zh5.txt"),
    ):
        run = f"{HMMTAG} {arguments} -j 2"
        peaks = [peak_megabytes(f"cat {f'{name} ' * n} | {run}", "pss") for n in (1, 10)]
        peaks.append(peak_megabytes(f"cat {f'{name} ' * 10} | {run}"))
        peaks.append(peak_megabytes(f"HMMTAG_CACHE=$(mktemp -d -p .) {run} < {name}", "pss"))
        row(about, *(f"{peak:.0f}" for peak in peaks))


def training():
    """The slow one: CRFsuite takes minutes."""
    table("Training, whole process", *COLUMNS)
    KEPT.mkdir(exist_ok=True)
    for work, arguments, model, runs in (
        ("`train`, EWT", f"'{EWT['train']}'", "crf.upos", 3),
        ("`train --task segment`, People's Daily", f"--task segment '{DAILY}'", "crf.seg", 1),
    ):
        shell(ours := f"{HMMTAG} train {arguments} -o trained.yaml")
        compare(work, "CRFsuite", ours, TRAIN_CRF[model], runs=runs, warm_up=False)
