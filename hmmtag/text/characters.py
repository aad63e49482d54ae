"""What kind of character each one is, and how it is spelled for look-up."""

import mmap
import sys
import unicodedata
from collections.abc import Callable
from functools import cache

import numpy as np

from hmmtag.compute.arrays import Bools, Ints, constants

# Every character has exactly one of these five...
SPACE, LETTER, DIGIT, MARK, SIGN = (1 << bit for bit in range(5))
# ...and any of these.
UPPER, LOWER = 1 << 5, 1 << 6
HAN, KANA_OR_HANGUL = 1 << 7, 1 << 8
PICTURE = 1 << 9  # emoji and their like
PREFIX = 1 << 10  # belongs with the character after it
VIRAMA = 1 << 11  # binds the consonant after it into a conjunct
RESPELLED = 1 << 12  # read otherwise than NFC has it: soft hyphens, direction marks, ligatures
UNSTABLE = 1 << 13  # Unicode normalisation may change it
ADDRESS = 1 << 14  # may be part of a URL or an e-mail address
LINK = 1 << 15  # a sign that may hold an address, a word or a number together
CASED = UPPER | LOWER
VISIBLE = LETTER | DIGIT | MARK | SIGN  # any character but a space

_RANGES = {
    HAN: [
        (0x3005, 0x3007), (0x3400, 0x4DBF), (0x4E00, 0x9FFF), (0xF900, 0xFAFF), (0x20000, 0x3FFFF),
    ],
    KANA_OR_HANGUL: [
        (0x1100, 0x11FF), (0x3041, 0x30FA), (0x3131, 0x318E), (0xAC00, 0xD7FF), (0xFF66, 0xFF9D),
    ],
    PICTURE: [(0x231A, 0x23FF), (0x2600, 0x27BF), (0x2B00, 0x2BFF), (0x1F000, 0x1FAFF)],
    # From Unicode's Grapheme_Cluster_Break property, where it differs from the general category.
    MARK: [
        (0x0E33, 0x0E33), (0x0EB3, 0x0EB3), (0x1160, 0x11FF), (0x200C, 0x200D), (0xD7B0, 0xD7FF),
        (0xFF9E, 0xFF9F), (0x1F3FB, 0x1F3FF), (0xE0020, 0xE007F),
    ],
    PREFIX: [
        (0x0600, 0x0605), (0x06DD, 0x06DD), (0x070F, 0x070F), (0x0890, 0x0891), (0x08E2, 0x08E2),
        (0x0D4E, 0x0D4E), (0x1100, 0x115F), (0xA960, 0xA97C), (0x110BD, 0x110BD),
        (0x110CD, 0x110CD), (0x111C2, 0x111C3), (0x113D1, 0x113D1), (0x1193F, 0x1193F),
        (0x11941, 0x11941), (0x11A3A, 0x11A3A), (0x11A84, 0x11A89), (0x11D46, 0x11D46),
        (0x11F02, 0x11F02),
    ],
}  # fmt: skip
_VIRAMAS = "\u094d\u09cd\u0acd\u0b4d\u0c4d\u0d4d\u1039\u17d2"
ZERO_WIDTH_SPACE = "\u200b"
INVISIBLES = (
    "\u00ad\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069\ufeff"
)
LIGATURES = "ﬀﬁﬂﬃﬄﬅﬆ\ufef5\ufef6\ufef7\ufef8\ufef9\ufefa\ufefb\ufefc"  # Latin, and lam with alef
# Typeset forms of letters and digits: subscripts, radicals, Arabic's shapes, and bold or italic.
_TYPESET = [(0x2080, 0x2089), (0x2E80, 0x2FD5), (0xFB50, 0xFEFC), (0x1D400, 0x1D7FF)]
# The radicals that are also common characters, but have no compatibility form to say so.
_RADICALS = str.maketrans(
    "⺠⻁⻄⻅⻆⻉⻋⻑⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻫⻬⻭⻮⻯⻰⻲",
    "民虎西见角贝车長长门青韦页风飞食马骨鬼鱼鸟卤麦黄斉齐歯齿竜龙亀",
)
# These end a Chinese phrase, so they end an address too, unlike their ASCII twins.
_FULL_WIDTH_STOPS = "，；！？（）～"
_PLAIN = {
    **dict.fromkeys("“”„‟«»「」『』〝〞", '"'),
    **dict.fromkeys("‘’‚‛ʼ´′", "'"),
    **dict.fromkeys("‐‑−", "-"),
    "\0": "\ufffd",
    ZERO_WIDTH_SPACE: " ",
}


class CharacterTable:
    """A function of one character, applied to an array of code points.

    It is called once for each character ever met, and must not return 0. The table's pages take
    no memory until they are written.
    """

    def __init__(self, function: Callable[[str], int], kind: type[np.generic]) -> None:
        self._function = function
        size = (sys.maxunicode + 1) * np.dtype(kind).itemsize
        self._values = np.frombuffer(mmap.mmap(-1, size, access=mmap.ACCESS_COPY), kind)

    def __call__(self, codes: Ints) -> Ints:
        if len(codes) > 1 << 20:  # `take` widens its indices to 64 bits
            return np.concatenate([self(part) for part in np.array_split(codes, len(codes) >> 19)])
        values: Ints = self._values.take(codes)
        if np.count_nonzero(values) < values.size:
            missing = np.bincount(codes[values == 0]).nonzero()[0].tolist()
            self._values[missing] = [self._function(chr(code)) for code in missing]
            values = self._values.take(codes)
        return values

    def overriding(self, codes: Ints, values: Ints) -> "CharacterTable":
        """A table of the same function, except at these code points."""
        table = CharacterTable(self._function, self._values.dtype.type)
        table._values[codes] = values
        return table


def _untypeset(character: str) -> str:
    """The letter or digit that a typeset form stands for. Any other character is unchanged."""
    if character < "\u2080" or not any(a <= ord(character) <= b for a, b in _TYPESET):
        return character
    usual = unicodedata.normalize("NFKC", character).translate(_RADICALS)
    return usual if len(usual) == 1 and usual.isalnum() else character


def plain(character: str) -> str:
    """A character without its width, typeset form or quote style.

    >>> "".join(map(plain, "“Ａ２₂”"))
    '"A22"'
    """
    if "\u4e00" <= character <= "\u9fff":
        return character
    if character.isspace():
        return character if character == "\n" else " "
    if "\uff01" <= character <= "\uffee" or "\ufe50" <= character <= "\ufe6b":
        character = unicodedata.normalize("NFKC", character)[-1]
    return _PLAIN.get(character) or _untypeset(character)


def kind_of(character: str) -> int:
    code = ord(character)
    if 0x4E00 <= code <= 0x9FFF:  # thousands of these are met in any Chinese text
        return LETTER | HAN
    if character.isspace() or character == ZERO_WIDTH_SPACE:
        return SPACE
    if (usual := _untypeset(character)) != character:
        return kind_of(usual)
    kind = sum(bit for bit, spans in _RANGES.items() if any(a <= code <= b for a, b in spans))
    category = unicodedata.category(character)
    if kind & MARK or category[0] == "M":
        kind = kind & ~PICTURE | MARK | UNSTABLE | VIRAMA * (character in _VIRAMAS)
    elif character in INVISIBLES:
        kind |= MARK | RESPELLED
    elif category == "Nd":
        kind |= DIGIT | ADDRESS
    elif (category[0] == "L" or kind & HAN) and character != "ʼ":
        kind |= LETTER | UPPER * (category in ("Lu", "Lt")) | LOWER * (category == "Ll")
        kind |= ADDRESS * bool(kind & CASED)
    else:
        kind |= SIGN | LINK * (plain(character) in ".:@/-%'&_#+²³")
        in_ascii = "!" <= character <= "~" or "！" <= character <= "～"
        kind |= ADDRESS * (in_ascii and character not in _FULL_WIDTH_STOPS)
    kind |= RESPELLED * (character in LIGATURES)
    return kind | UNSTABLE * (not unicodedata.is_normalized("NFC", character))


(_NONE,) = constants(0, kind=np.uint16)


@cache
def _as_array(bits: int) -> Ints:
    return constants(bits, kind=np.uint16)[0]


def has(kinds: Ints, bits: int) -> Bools:
    """Which of these kinds have any of these bits."""
    found: Bools = kinds & _as_array(bits) != _NONE
    return found


def _shape(character: str) -> int:
    """a, A, x for a letter without case, 0, or else the sign itself.

    Whitespace is like a capital, since a line's end is like the start of a sentence.
    """
    kind = kind_of(character)
    shapes = ((DIGIT, "0"), (UPPER | SPACE, "A"), (LOWER, "a"), (SIGN, plain(character)))
    return ord(next((shape for bit, shape in shapes if kind & bit), "x"))


shapes_of = CharacterTable(_shape, np.int32)
kinds_of = CharacterTable(kind_of, np.uint16)
plain_codes = CharacterTable(lambda character: ord(plain(character)), np.int32)
