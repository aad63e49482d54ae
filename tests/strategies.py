"""Text that is likely to find faults: a little of everything that some rule treats apart."""

from hypothesis import strategies as st

_PIECES = [
    *["the", "bear", "doesn't", "Mr.", "U.S.", "'s", "e-mail", "café", "cafe\u0301", "AI", "x"],
    *[
        "我",
        "北京",
        "研究生",
        "命",
        "學習",
        "𠮷",
        "の",
        "한",
        "\u1112\u1161",
        "क्षि",
        "กำ",
        "\uf900",
        "\u0958",
        "C",
        "++",
        "-0",
        "\u20e3",
    ],
    *["7.5", "%", "1,200", "２", "$", "https://example.org/a?b=1", "me@example.org", "www."],
    *["👍🏽", "👨‍👩‍👧", "🇯🇵", "🇯", "\u200d", "\u0301", "\u200b", "\u00ad", "\ufe0f", "\0", "\x7f"],
    *" \t\u3000\u00a0\u2028\x85\x0c",
    *"  .,!?。，“”’\"'/\\_-()[]<>#&@:",
]
lines = st.lists(st.sampled_from(_PIECES), max_size=12).map("".join)
words = (st.text(min_size=1, max_size=6) | lines).filter(lambda word: word.strip())
