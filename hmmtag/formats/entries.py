"""Dictionary files: `word [frequency] [tag]` on each line."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from hmmtag.errors import HmmtagError, quoted
from hmmtag.formats import delimited
from hmmtag.formats.delimited import COMMAS, SPACE, TAB, Table, cell
from hmmtag.formats.known_tags import is_chinese_tag, is_english_tag, is_failed_formula, is_open_tag
from hmmtag.text.dictionary import MAX_ENTRY, check_word
from hmmtag.text.lines import Block

Parsed = tuple[str, str | None, float | None]  # a word, its tag and its frequency

_CJK = "\u2e80"  # the first of its characters

# In a cell of its own a tag may be of any set. But it is no amount, pinyin or Chinese sentence.
_stray = re.compile(r"[-+$¥€£]?[.,]?\d[\d.,:/%+-]*[^\W\d_]?|.*[\u2e80-\U0003ffff]{7}.*").fullmatch
_toned = re.compile(r"[À-ǜ]").search
_name = re.compile(r"[A-Z](?!g$)[a-z]+").fullmatch  # the `Pro` of `iPhone 15 Pro`, but not `Ng`

_number = re.compile(r"[-+]?\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?").fullmatch
_GROUPED = r"\d{1,3}(?P<mark>[,.'\xa0\u202f])\d{3}(?:(?P=mark)\d{3})*(?:(?!(?P=mark))[.,]\d+)?"
_grouped = re.compile(_GROUPED).fullmatch
_has_grouped = re.compile(rf"(?:^| ){_GROUPED}(?: |$)").search

_PLAIN = r"""[^\s"'”’,;，/|:：、_=(（]++"""
_plain = re.compile(rf"(?=[^\W\d]){_PLAIN}(?: (?!\d+ ){_PLAIN})*+").fullmatch
_comment = re.compile(r'\s*"?(?:#+(?: |\s*$)|```)').match
_list_mark = re.compile(r"(?:[(（]?\d{1,6}[.)）、．](?: +\D|[\u2e80-\U0003ffff])|[-*•·] +\D)").match
_list_number = re.compile(r"[(（]?\d{1,6}[.)）、．]?").fullmatch
_joined_tag = re.compile(  # zorp/VB, 云杉(n) or 云杉/n/5, but not max_n or f(n)
    r"(?:\S{2,}?|[^\0-\x7f])(?:[/|:：、=]|(?:(?<![\0-\x7f])|(?=.[A-Z]))[_(（])([^\W_]+)[)）]?"
    r"(?:[/|:：、]\d+)?"
).fullmatch
_whole_line = re.compile(r"\S+ \d+ ([a-z]+|[A-Z]{2,3})").fullmatch  # pasted into one column
_in_code = re.compile(r"""[\[{]["'].*["'].*|['“‘].{2,}['”’][,:]?|.*\w\w:""").fullmatch
_several = re.compile(r"(?:[^\W\da-zA-Z]{2,}、)+\w{2,}、?").fullmatch
_proper_noun = re.compile(r"NNPS?|PROPN|n[rstz]").fullmatch
_ANY_DELIMITER = re.compile(r"[\s,;]+")
_MISSING = ("NA", "N/A", "n/a", "NaN", "nan", "NULL", "None", "\\N")  # from R, pandas or SQL
_MANY_TAGS = 6  # so many rows that some would share a tag
_SPACED = re.compile(r"[^\S\xa0\u202f]+|(?<!\d)\s|\s(?!\d{3})")  # but not within 1 200

_USE_A_TAB = "if the word has a space in it, or the tag is not well known, put a tab after the word"
_UNNUMBER = "remove the list's numbers or bullets, or put a tab after each word"


def read_entries(blocks: Iterable[Block]) -> Iterator[Parsed]:
    """The entry of each line. A block that starts at line 1 starts another file."""
    table = Table()
    # What follows a plain word and its count means the same after any word of its kind, so it is
    # parsed once.
    tails: dict[tuple[object, ...], Parsed] = {}
    for block in blocks:
        if block.line == 1:
            with block.locating():
                table, tails = _table_of(block.text), {}
        delimiter, in_order = table.delimiter, not table.header or table.frequency == 1
        for number, line in enumerate(table.body(block.text, block.line).split("\n"), block.line):
            word, mark, tail = line.partition(delimiter if delimiter in line else SPACE)
            count, _, rest = tail.partition(mark or SPACE)
            counted = in_order and count.isdecimal()
            key = (
                mark,
                counted,
                rest if counted else tail,
                word >= _CJK,
                word.islower(),
                word.isupper(),
            )
            plain = (word.isalpha() or _plain(word)) and len(word) <= MAX_ENTRY
            if plain and (known := tails.get(key)):
                yield word, known[1], float(count) if counted else known[2]
            elif line.strip() not in ("", table.header) and not _comment(line):
                try:
                    entry = _parse(line, table)
                except HmmtagError as error:
                    raise HmmtagError(error.message, block.source, number) from None
                if entry:
                    if plain and entry[0] == word and not table.word:
                        tails[key] = entry
                    yield entry


def _table_of(text: str) -> Table:
    table = delimited.find_table(text, 1, _is_row, share=0.7)
    lines = table.plain("\n".join(table.body(text, 1).split("\n", 50)[:50])).split("\n")
    rows = [(at, line.split()) for at, line in enumerate(lines) if line.strip()]
    rows = [(at, row) for at, row in rows if not _comment(lines[at])]
    seconds = {cell(row, 1) for _, row in rows}
    if (
        rows
        and not table.header
        and len(seconds) == len(rows)
        and all(_list_number(row[0]) for _, row in rows)
        and rows[0][1][0].strip("(（.)）、．") in ("0", "1")
        and not any(
            not each or _amount(each) is not None or is_chinese_tag(each) for each in seconds
        )
    ):
        at = rows[0][0]
        fault = _malformed(lines[at], "remove the numbers, or add a header row such as: id, word")
        raise HmmtagError(fault.message, line=at)
    if not table.header:
        _check_second_column([(at, lines[at]) for at, _ in rows])
    return table


def _check_second_column(lines: list[tuple[int, str]]) -> None:
    """It holds no tags if they are in the first, or if each word has a new one, as with glosses."""
    rows = [line.split(TAB) for _, line in lines]
    seconds = {cell(row, 1).strip() for row in rows}
    if not rows or any(
        not each
        or each.isupper()
        or each in _MISSING
        or _amount(each) is not None
        or is_chinese_tag(each)
        for each in seconds
    ):
        return
    if len(seconds) == len(rows) >= _MANY_TAGS or all(is_open_tag(row[0]) for row in rows):
        at, line = lines[0]
        remedy = "name the columns in a header row, such as `word, note` or `tag, word`"
        raise HmmtagError(_malformed(line, remedy).message, line=at)


def _is_row(line: str, cells: list[str]) -> bool:
    """Whether commas part cells here, and do not belong to a word or a number."""
    word, *rest = (each.strip() for each in cells)
    if _has_grouped(line) or (word.isdigit() and rest[0][:1].isdigit() and len(rest) == 1):
        return False
    if line[len(cells[0]) :].startswith(("，", ", ")):  # as prose has them
        return any(rest) and _are_marks(word, rest)
    return all(SPACE not in each for each in rest)


def _are_marks(word: str, cells: list[str]) -> bool:
    """Whether these can be nothing but a word's frequency and tag."""
    return all(not each or _amount(each) is not None or _is_tag(word, each) for each in cells)


def _is_tag(word: str, text: str) -> bool:
    """Whether a text that could be the rest of a word is its tag, unlike the `OS` of `Nova OS`."""
    test = (
        is_chinese_tag
        if word >= _CJK
        else is_english_tag
        if word.islower() or word.isdigit()
        else is_open_tag
    )
    return bool(test(_tidied(text))) or (word.isupper() and text.isupper() and len(text) > 5)


def _amount(text: str) -> float | None:
    """A number as people write it: 1200, 1,200, 1.2e3 or 12,5."""
    if not text[-1:].isdigit():
        return None
    if (grouped := _grouped(text)) and not (grouped["mark"] == "." and _number(text)):
        text = text.replace(grouped["mark"], "")
    return float(text.replace(",", ".")) if _number(text) else None


def _parse(line: str, table: Table) -> Parsed | None:
    """None for a row of empty cells."""
    cells = _cells(line, table)
    if cells is None:
        word, tag, frequency = _between_spaces(line.strip())
    elif not any(cells):
        return None
    else:
        word, tag, frequency = _in_cells(line, cells, table)
    if frequency is not None and frequency < 0:
        raise _malformed(line, "a frequency cannot be negative")
    if _in_code(word) and TAB not in line and line[0] != '"' and frequency is None:
        raise _malformed(line, "remove the signs around the word, or put a tab after it")
    if tag and (_stray(tag) or is_failed_formula(tag) or (word >= _CJK and _toned(tag))):
        raise _malformed(line, f"{quoted(tag)} is no tag and no frequency, so remove it")
    return check_word(word), tag and _tidied(tag), frequency


def _tidied(tag: str) -> str:
    """A well-known tag as it was meant, from `n.` or from full-width letters."""
    meant = unicodedata.normalize("NFKC", tag).removesuffix(".")
    return meant if meant != tag and is_chinese_tag(meant) else tag


def _cells(line: str, table: Table) -> list[str] | None:
    """None where only spaces part the line."""
    if table.delimiter not in (TAB, SPACE) and line.rfind(table.delimiter) > line.rfind(TAB):
        return delimited.split(line, table.delimiter)
    if TAB in line.lstrip() or (table.header and table.word):
        return delimited.split(line, TAB if TAB in line else SPACE)
    if line.startswith('"'):
        cells = delimited.split(line, next((each for each in COMMAS if f'"{each}' in line), ","))
        if len(cells) > 1 or not re.search(r" \d", cells[0]):
            return cells
    for comma in COMMAS:  # one row among lines of another kind
        if comma in line and not _has_grouped(line):
            word, *rest = (each.strip() for each in line.split(comma))
            if any(rest) and not word.isdigit() and _are_marks(word, rest):
                return [word, *rest]
    return None


def _in_cells(line: str, cells: list[str], table: Table) -> Parsed:
    """The frequency and the tag may come in either order."""
    if table.header:
        word, rest = cell(cells, table.word), [cell(cells, table.frequency), cell(cells, table.tag)]
    else:
        word, *rest = filter(None, cells)
        if word[0] == '"' and word.count('"') == 1 and len(word) > 1:
            delimited.split(word, ",")  # a cell that runs over lines
    if not word:
        raise _malformed(line, f"add a word in column {table.word + 1}, or remove the row")
    rest = [each for each in rest if each not in _MISSING]
    marks = [(mark, _amount(mark)) for each in rest for mark in _SPACED.split(each) if mark]
    tags = [mark for mark, amount in marks if amount is None]
    amounts = [amount for _, amount in marks if amount is not None]
    if not marks and (pasted := _whole_line(word)) and is_chinese_tag(pasted[1]):
        return _between_spaces(word)
    if not marks and line[0] == '"':  # a whole row in one cell
        first, *others = _ANY_DELIMITER.split(word)
        if first and any(map(is_open_tag, others)) and _are_marks(first, others):
            return _in_cells(TAB.join([first, *others]), [first, *others], Table())
    if len(tags) > 1 or len(amounts) > 1:
        raise _malformed(line, "remove the other cells, or name the columns in a header row")
    if tags and tags[0] >= _CJK and not (table.header or _is_tag(_CJK, tags[0])):
        if word.isdigit():
            raise _malformed(line, _UNNUMBER)
        if TAB not in line and not amounts:
            raise _malformed(line, "put a tab after the word, whether it holds the comma or not")
    return word, tags[0] if tags else None, amounts[0] if amounts else None


def _between_spaces(line: str) -> Parsed:
    """As jieba reads it, a word may hold spaces if a frequency follows."""
    if line[0] == '"':
        line = delimited.split(line, TAB)[0]
    if _list_mark(line):
        raise _malformed(line, _UNNUMBER)
    words = [each for each in _SPACED.split(line) if each] or [""]
    tag = words.pop() if len(words) > 1 and _amount(words[-1]) is None else None
    frequency = _amount(words[-1]) if len(words) > 1 else None
    if frequency is not None:
        words.pop()
    first, last = words[0], words[-1]
    if tag and frequency is None:
        name = first < _CJK and not last.islower() and _proper_noun(tag)  # New York NNP
        fits = _is_tag(first, tag) if len(words) == 1 else bool(name)
    elif tag:
        fits = not _name(tag) and (tag.isascii() or _is_tag(_CJK, tag))
    elif len(words) == 2 and _is_tag(first, last) and not (last.isupper() and len(last) > 5):
        tag, fits = words.pop(), True
    else:  # `云杉 n 100 v 3` and `云杉 1 2` are other tools' lines, but `iPhone 15 100` is ours
        other = _amount(last) is not None or (last.isascii() and last.islower())
        fits = len(words) == 1 or not (first >= _CJK and other)
    if not fits:
        raise _malformed(line, _USE_A_TAB)
    word = SPACE.join(words)
    if _several(word):
        raise _malformed(line, "put each word on a line, or a tab after it if it is all one word")
    if not tag and _ends_in_tag(word):
        raise _malformed(line, "put a tab before the tag or, if it is all one word, after it")
    return word, tag, frequency


def _ends_in_tag(word: str) -> bool:
    """Whether this is `zorp/VB` or `云杉/n`, as against `km/h` or `次/d`."""
    tag = found[1] if (found := _joined_tag(word)) else ""
    return bool(is_open_tag(tag)) or (
        word >= _CJK and tag[:1] in ("n", "v", "a") and tag != "nm" and _is_tag(word, tag)
    )


def _malformed(line: str, remedy: str) -> HmmtagError:
    return HmmtagError(f"{quoted(line)} is not `word [frequency] [tag]`; {remedy}")
