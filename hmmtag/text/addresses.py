"""Finding URLs and e-mail addresses."""

import re
from functools import cache

import numpy as np

from hmmtag.compute.arrays import Bools, Ints, offsets_of, ranges, run_starts
from hmmtag.text.boundaries import EXTENSIONS, find_links, whole_clusters
from hmmtag.text.characters import ADDRESS, CASED, LETTER, MARK, SPACE, has, plain_codes
from hmmtag.text.text import NO_SPANS, Spans, Text, runs, string_of, word_list

# What a context model counts in their place, so that it keeps nobody's address.
URL, EMAIL = "<url>", "<email>"

# The pattern sees this for each letter that has no case. Such scripts often have no spaces either,
# so their letters beside an address are usually prose.
_CASELESS = "□"

_COMMONEST = "com|org|net|edu|gov|info|io|cn|uk"
_DOMAINS = (  # the countries, and the usual others
    "a[cdefgilmoqrstuwxz]|b[abdefghijmnorstwyz]|c[acdfghiklmnoruvwxyz]|d[ejkmoz]|e[cegrstu]"
    "|f[ijkmor]|g[adefghilmnpqrstuwy]|h[kmnrtu]|i[delmnoqrst]|j[emop]|k[eghimnprwyz]"
    "|l[abcikrstuvy]|m[acdeghklmnopqrstuvwxyz]|n[acefgilopruz]|om|p[aefghklmnrstwy]|qa|r[eosuw]"
    "|s[abcdeghiklmnorstuvxyz]|t[cdfghjklmnortvwz]|u[agksyz]|v[aceginu]|w[fs]|y[et]|z[amw]"
    "|app|biz|blog|cloud|club|corp|dev|example|int|internal|lan|link|live|local|mil|news|online"
    "|page|pro|shop|site|social|store|tech|test|top|vip|wiki|xyz|gle|onion|intranet"
)
# A word of a corpus is known to be one token, so less evidence keeps it out of a model.
_PRIVATE = rf"""(?mx)
    \.(?<=\w\.)(?!(?:{EXTENSIONS})\b)(?:[a-z]{{2,24}}|[^\W\d\0-\x7f]{{2,8}})[/\#]\w   # any host
  | \.(?<=\w\.)(?:internal|local|lan|corp|onion)\W*$
  | :(?<=[a-z\]]:)\d{{2,5}}/[^\W\d]            # a port
  | /\S{{0,255}}?\?[\w-]{{1,63}}=.              # a query
  | :(?<=[\da-f]{{4}}:)(?:[\da-f]{{1,4}}:){{0,6}}(?::[\da-f]|(?:[\da-f]{{1,4}}:){{6}})   # IPv6
  | @(?<=\w@)[\w-]{{1,63}}\.[^\W\d]
"""


@cache
def _pattern() -> re.Pattern[str]:
    scheme = r"[a-z][a-z0-9+]{1,15}://|www\."
    label = r"\w[\w-]{0,62}+\."
    octet = r"(?:25[0-5]|2[0-4]\d|1?\d?\d)"
    rest = rf"""(?:
        [^\s<>"`()\[\]{{}},;|/□]++
      | \([^\s()]*+\) | \[[^\s\[\]]*+\] | \{{[^\s{{}}]*+\}}   # brackets, only in pairs
      | [,;|](?!{scheme}|(?:{label}){{1,8}}[a-z]+/|□)         # unless another address follows
      | (?:(?<=[=\#])|(?<=://)|(?<=□[-+_./]))□++              # as a value, or a host
      | □++(?=[./_=]\w)                                       # with more of the address after it
      | (?<=/)□++(?=[.,;]?\ )                                 # in text that has spaces
      | (?<![/:])/[\w-]++/□++                                 # as the last part of a longer path
      | /
    )+"""
    # Most domains are also words, as in M.Sc and done.it. So those take more evidence.
    host = rf"""
        (?:(?:{label}){{1,8}}|□{{1,16}}+\.(?!net))
            (?-i:{_COMMONEST}|{_DOMAINS}|(?<=[A-Z]{{2}}\.)[A-Z]{{2}})
            (?=:\d{{2,5}}\b|/[\w□~@\#]|\?[\w-]+=|\#[a-z])
      | (?:{label}){{1,8}}(?!(?:{EXTENSIONS})\b)(?-i:[a-z]{{2,24}})
            (?=:\d{{2,5}}/|\?[\w-]+=|/[\w-]{{0,63}}[a-z][\d/?])
      | (?:{label}){{2,8}}(?!(?:{EXTENSIONS})\b)(?-i:{_DOMAINS})\b(?!\.\w)
      | (?:{label}){{1,8}}(?:{_COMMONEST})\b(?:\.[a-z]{{2}}\b)?
      | (?<!\.)(?=\d\d|[\d.]++[/:]){octet}(?:\.{octet}){{3}}\b(?!\.\d)   # 1.2.3.4 is a version
    """
    group = r"(?::[\da-f]{1,4})"
    undotted = rf"""
        localhost(?=:\d|/\w)
      | [a-z][\w-]{{0,62}}+(?=(?::\d{{2,5}})?/[\w/.-]{{0,255}}+\?[\w-]+=)
      | (?:[23][\da-f]|f[cde])[\da-f]{{2}}(?:{group}{{7}}|{group}{{0,5}}:{group}{{1,5}})\b   # IPv6
    """
    return re.compile(
        rf"""(?<![^\W_])(?:(?=\w)|(?<!□)(?=□))(?:
            (?:{scheme})(?=[\w/\[□]){rest}
          | (?:mailto:)?\w[\w.+%'-]{{0,63}}+@\w[\w-]*+(?:\.\w[\w-]*+)*+
          | (?:(?=[\w□-]{{1,63}}+\.\w)(?:{host})|{undotted})
                (?::\d{{1,5}}\b)?(?:(?=/|\?[\w-]+=|\#(?:[a-z]|[\w-]+=)){rest})?
        )""",
        re.VERBOSE | re.IGNORECASE,
    )


def find_addresses(text: Text) -> Spans:
    """The addresses in a text."""
    if text.addresses is None:
        text.addresses = _search(text) if len(find_links(text)) else NO_SPANS
    return text.addresses


def _search(text: Text) -> Spans:
    """Only the runs of characters that could hold an address are given to the pattern."""
    anchors = _anchors(text)
    if not len(anchors):
        return NO_SPANS
    stretches = runs(has(text.kinds, ADDRESS | LETTER | MARK))
    chosen = stretches.ends.searchsorted(anchors)
    chosen = chosen[run_starts(chosen)]
    starts, ends = stretches.starts[chosen], stretches.ends[chosen]
    lengths = ends - starts + 1
    origins = ranges(starts, lengths)
    codes, kinds = plain_codes(text.codes.take(origins)), text.kinds.take(origins)
    codes[~has(kinds, ADDRESS)] = ord(_CASELESS)
    # A stretch ends with a space if it stands between spaces, and otherwise with a line feed.
    spaced = (text.codes.take(ends) == ord(" ")) & has(text.kinds.take(starts - 1), SPACE)
    codes[offsets_of(lengths)[1:] - 1] = np.where(spaced, ord(" "), ord("\n"))
    found = [
        (match.start(), match.start() + len(match[0].rstrip(".,;:!?'*~|\\^")))
        for match in _pattern().finditer(string_of(codes))
    ]
    return whole_clusters(text, Spans(*origins.take(np.array(found).T))) if found else NO_SPANS


def _anchors(text: Text) -> Ints:
    """Every address has `@`, a colon, a full stop or slash before a letter, or three full stops."""
    links = find_links(text)
    if not np.count_nonzero(followed := text.kinds[1:].take(links) & ADDRESS):
        return NO_SPANS.starts
    links = links.compress(followed)
    signs = plain_codes(text.codes.take(links))
    stops = signs == ord(".")
    likely = (stops | (signs == ord("/"))) & has(text.kinds.take(links + 1), CASED)
    likely |= (signs == ord("@")) | (signs == ord(":"))
    if len(links) > 2:
        likely[2:] |= stops[2:] & stops[1:-1] & stops[:-2] & (links[2:] - links[:-2] <= 8)
    return links.compress(likely & has(text.kinds.take(links - 1), ADDRESS | LETTER))


def address_words(text: Text, words: Spans) -> tuple[Ints, Bools]:
    """The indices of the words that hold an address, and which of those are e-mail addresses."""
    found = find_addresses(text)
    if not len(found.starts):
        return found.starts, found.starts.astype(bool)
    found = found.select((found.starts >= words.starts[0]) & (found.starts < words.ends[-1]))
    holders = words.starts.searchsorted(found.starts, side="right") - 1
    return holders, np.array(["@" in each and "/" not in each for each in text.words(found)], bool)


def without_addresses(words: list[str]) -> list[str]:
    """These words, with a class symbol in place of each that holds an address.

    >>> without_addresses(["see", "https://example.org", "<me@example.org>"])
    ['see', '<url>', '<email>']
    """
    words = words.copy()
    for index, is_email in zip(*address_words(*word_list(words)), strict=True):
        words[index] = EMAIL if is_email else URL
    if found := list(re.finditer(_PRIVATE, "\n".join(words))):
        ends = np.cumsum([len(word) + 1 for word in words])
        for match in found:
            words[ends.searchsorted(match.start(), "right")] = EMAIL if "@" in match[0] else URL
    return words
