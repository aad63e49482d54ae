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
INVISIBLE = 1 << 12  # soft hyphens, direction marks, zero-width spaces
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
        (0x0600, 0x0605), (0x06DD, 0x06DD), (0x0D4E, 0x0D4E), (0x1100, 0x115F), (0xA960, 0xA97C),
    ],
}  # fmt: skip
_VIRAMAS = "\u094d\u09cd\u0acd\u0b4d\u0c4d\u0d4d\u1039\u17d2"
INVISIBLES = (
    "\u00ad\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069\ufeff"
)
# These end a Chinese phrase, so they end an address too, unlike their ASCII twins.
_FULL_WIDTH_STOPS = "，；！？（）"
_PLAIN = {
    **dict.fromkeys("“”„‟«»「」『』〝〞", '"'),
    **dict.fromkeys("‘’‚‛ʼ", "'"),
    **dict.fromkeys("‐‑−", "-"),
    "\0": "\ufffd",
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
        values: Ints = self._values.take(codes, mode="clip")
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


def plain(character: str) -> str:
    """A character without its width or quote style.

    >>> "".join(map(plain, "“Ａ２”"))
    '"A2"'
    """
    if character.isspace():
        return character if character == "\n" else " "
    if "\uff01" <= character <= "\uffee" or "\ufe50" <= character <= "\ufe6b":
        character = unicodedata.normalize("NFKC", character)[-1]
    return _PLAIN.get(character, character)


def kind_of(character: str) -> int:
    code = ord(character)
    if 0x4E00 <= code <= 0x9FFF:  # thousands of these are met in any Chinese text
        return LETTER | HAN
    if character.isspace():
        return SPACE
    kind = sum(bit for bit, spans in _RANGES.items() if any(a <= code <= b for a, b in spans))
    category = unicodedata.category(character)
    if kind & MARK or category[0] == "M":
        kind = kind & ~PICTURE | MARK | UNSTABLE | VIRAMA * (character in _VIRAMAS)
    elif character in INVISIBLES:
        kind |= MARK | INVISIBLE
    elif category == "Nd":
        kind |= DIGIT | ADDRESS
    elif (category[0] == "L" or kind & HAN) and character != "ʼ":
        kind |= LETTER | UPPER * (category in ("Lu", "Lt")) | LOWER * (category == "Ll")
        kind |= ADDRESS * bool(kind & CASED)
    else:
        kind |= SIGN | LINK * (plain(character) in ".:@/-%'&_#+")
        in_ascii = "!" <= character <= "~" or "！" <= character <= "～"
        kind |= ADDRESS * (in_ascii and character not in _FULL_WIDTH_STOPS)
    return kind | UNSTABLE * (not unicodedata.is_normalized("NFC", character))


@cache
def _as_array(bits: int) -> Ints:
    return constants(bits, kind=np.uint16)[0]


def has(kinds: Ints, bits: int) -> Bools:
    """Which of these kinds have any of these bits."""
    found: Bools = (kinds & _as_array(bits)).astype(bool)
    return found


kinds_of = CharacterTable(kind_of, np.uint16)
plain_codes = CharacterTable(lambda character: ord(plain(character)), np.int32)
