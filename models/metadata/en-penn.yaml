source: UD English Web Treebank 2.16, training set, by Stanford University and the Universal Dependencies contributors; and model-labelled text of many genres, which models/README.md credits
terms: CC BY-SA 4.0
temperature: 2.5
meanings:
  "$": currency sign
  "''": closing quote
  ",": comma
  "-LRB-": opening bracket
  "-RRB-": closing bracket
  ".": end of a sentence
  ":": colon or dash
  "ADD": web or e-mail address
  "AFX": affix on its own
  "CC": coordinating conjunction
  "CD": number
  "DT": determiner
  "EX": existential there
  "FW": foreign word
  "GW": part of a wrongly split word
  "HYPH": hyphen
  "IN": preposition or subordinating conjunction
  "JJ": adjective
  "JJR": adjective, comparative
  "JJS": adjective, superlative
  "LS": list marker
  "MD": modal verb
  "NFP": decorative punctuation or emoticon
  "NN": noun, singular or mass
  "NNP": proper noun, singular
  "NNPS": proper noun, plural
  "NNS": noun, plural
  "PDT": predeterminer
  "POS": possessive ending
  "PRP": personal pronoun
  "PRP$": possessive pronoun
  "RB": adverb
  "RBR": adverb, comparative
  "RBS": adverb, superlative
  "RP": particle of a phrasal verb
  "SYM": symbol
  "TO": infinitival to
  "UH": interjection
  "VB": verb, base form
  "VBD": verb, past tense
  "VBG": verb, gerund or present participle
  "VBN": verb, past participle
  "VBP": verb, present, not third person singular
  "VBZ": verb, present, third person singular
  "WDT": wh-determiner
  "WP": wh-pronoun
  "WP$": possessive wh-pronoun
  "WRB": wh-adverb
  "``": opening quote
# What EWT would keep whole, had it met them more often.
abbreviations: [
  Prof., Capt., Lt., Sgt., Col., Gov., Sen., Rev., Messrs., Mt., Jr., Sr., Dept., Corp., Ltd., Ph.D.,
  Jan., Feb., Aug., Sept., Oct., Nov., Dec., Fig., Vol., approx., cf., pp., vs., e.g., i.e., al.,
  ":-(", ":-)", ";-)", ":(", ":)", ";)", "'20s", "'30s", "'40s", "'50s", "'60s", "'70s", "'80s", "'90s",
]
