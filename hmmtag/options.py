"""The names that users choose from. The command line lists them without importing numpy."""

from typing import Literal

Task = Literal["tag", "segment"]

TASKS = ("tag", "segment")
CORPUS_SHAPES = ("slash", "underscore", "penn", "columns", "conllu", "labels", "words")
BUNDLED_MODELS = {
    "en-penn": "English tagger, Penn Treebank tags (the default of tag)",
    "en-upos": "English tagger, universal tags",
    "zh-seg": "Chinese segmenter (the default of segment)",
    "zh-pos": "Chinese tagger, Peking University tags (the default for lines of Chinese)",
    "boxes": "textbook model: three boxes of red and white balls",
    "weather": "textbook model: rain or sun, seen through a friend's activities",
    "bear": "textbook model: six tags and eight words of the Brown corpus",
}
MAX_TAGS = 4096
MIN_COUNT = 3  # of a discovered word, by default
MAX_NBEST = 1000
MAX_SAMPLE_LENGTH = 1_000_000
