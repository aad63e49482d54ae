source: UD English Web Treebank 2.16, training set, by Stanford University and the Universal Dependencies contributors; and model-labelled text of many genres, which models/README.md credits
terms: CC BY-SA 4.0
temperature: 2.3
meanings:
  "ADJ": adjective
  "ADP": preposition or postposition
  "ADV": adverb
  "AUX": auxiliary verb
  "CCONJ": coordinating conjunction
  "DET": determiner
  "INTJ": interjection
  "NOUN": noun
  "NUM": numeral
  "PART": particle
  "PRON": pronoun
  "PROPN": proper noun
  "PUNCT": punctuation
  "SCONJ": subordinating conjunction
  "SYM": symbol
  "VERB": verb
  "X": other
# What EWT would keep whole, had it met them more often.
abbreviations: [
  Prof., Capt., Lt., Sgt., Col., Gov., Sen., Rev., Messrs., Mt., Jr., Sr., Dept., Corp., Ltd., Ph.D.,
  Jan., Feb., Aug., Sept., Oct., Nov., Dec., Fig., Vol., approx., cf., pp., vs., e.g., i.e., al.,
  ":-(", ":-)", ";-)", ":(", ":)", ";)", "'20s", "'30s", "'40s", "'50s", "'60s", "'70s", "'80s", "'90s",
]
