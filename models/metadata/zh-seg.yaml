source: >-
  People's Daily, January 1998, labelled by the Institute of Computational Linguistics, Peking
  University; word lists by the authors of jieba and of cutword, and CC-CEDICT, published by MDBG
terms: >-
  No licence comes with the corpus. Treat this model as research data. The word lists are under the
  MIT licence (jieba), Apache 2.0 (cutword) and CC BY-SA 4.0 (CC-CEDICT).
temperature: 2.5
meanings:
  "B": begins a word
  "M": is in the middle of a word
  "E": ends a word
  "S": is a word on its own
