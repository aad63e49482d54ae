source: People's Daily, January 1998, labelled by the Institute of Computational Linguistics, Peking University
terms: No licence comes with the corpus. Treat this model as research data.
temperature: 1.8
meanings:
  "B": begins a word
  "M": is in the middle of a word
  "E": ends a word
  "S": is a word on its own
