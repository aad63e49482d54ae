"""The well-known tags: Penn, universal and Chinese. They tell a tag from a word beside it."""

import re

_OPEN_CLASSES = (
    r"NNP?S?|VB[DGNPZ]?|JJ[RS]?|RB[RS]?|UH|FW|SYM|NOUN|PROPN|VERB|ADJ|ADV|INTJ|NUM|PER|LOC|ORG"
    r"|n[rstzxw]?|vn?|eng|noun|verb|adj|adv|BRAND|PRODUCT|PERSON|PLACE|NAME|TERM"
)
_CLOSED_CLASSES = (
    r"C[CD]|[PW]?DT|EX|IN|LS|MD|POS|PRP\$?|RP|TO|WP\$?|WRB|AD[DP]|AFX|HYPH|NFP|AUX|DET|[A-Z]{4,}"
)
_CHINESE = (
    r"[a-z]|[A-Za-z]g|a[dln]|bl|cc|df|mq|n[a-z]{1,2}\d?|nrfg|r[rzy][stv]?|u[djlvz]|ude\d|v[dfilqx]"
    r"|x[cx]|N[RT]|V[ACEV]|AD|CS|DE[CGRV]|IJ|LC|OD|ON|P[NU]|SP|[名动動形容副代数量介连助叹]+[词詞]"
)
is_open_tag = re.compile(_OPEN_CLASSES).fullmatch
is_english_tag = re.compile(f"{_OPEN_CLASSES}|{_CLOSED_CLASSES}").fullmatch
is_chinese_tag = re.compile(f"{_OPEN_CLASSES}|{_CLOSED_CLASSES}|{_CHINESE}").fullmatch
is_failed_formula = re.compile(r"#(?:N/A|NAME\?|(?:VALUE|REF|NUM|NULL|DIV/0|ERROR)!)").fullmatch
