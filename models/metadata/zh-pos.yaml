source: People's Daily, January 1998, labelled by the Institute of Computational Linguistics, Peking University; and the word list of cutword
terms: No licence comes with the corpus. Treat this model as research data. The list is under Apache 2.0.
temperature: 2.4
meanings:
  "Ag": adjectival morpheme
  "Bg": distinguishing morpheme
  "Dg": adverbial morpheme
  "Mg": numeral morpheme
  "Ng": nominal morpheme
  "Rg": pronominal morpheme
  "Tg": time morpheme
  "Vg": verbal morpheme
  "Yg": modal morpheme
  "a": adjective
  "ad": adjective used as an adverb
  "an": adjective used as a noun
  "b": distinguishing word (non-predicative adjective)
  "c": conjunction
  "d": adverb
  "e": interjection
  "f": word of direction or position
  "h": prefix
  "i": idiom
  "j": abbreviation
  "k": suffix
  "l": set phrase
  "m": numeral
  "n": noun
  "na": a stray label, seen once in the corpus
  "nr": personal name
  "ns": place name
  "nt": organisation name
  "nx": foreign letters
  "nz": other proper noun
  "o": onomatopoeia
  "p": preposition
  "q": measure word
  "r": pronoun
  "s": word of place
  "t": time word
  "u": auxiliary particle
  "v": verb
  "vd": verb used as an adverb
  "vn": verb used as a noun
  "vvn": a stray label, seen once in the corpus
  "w": punctuation
  "y": modal particle
  "z": descriptive word
universal: {
  Ag: ADJ, Bg: ADJ, Dg: ADV, Mg: NUM, Ng: NOUN, Rg: PRON, Tg: NOUN, Vg: VERB, Yg: PART,
  a: ADJ, ad: ADV, an: NOUN, b: ADJ, c: CCONJ, d: ADV, e: INTJ, f: ADP, h: PART, i: VERB, j: PROPN,
  k: PART, l: VERB, m: NUM, "n": NOUN, na: NOUN, nr: PROPN, ns: PROPN, nt: PROPN, nx: X, nz: PROPN,
  o: INTJ, p: ADP, q: NOUN, r: PRON, s: NOUN, t: NOUN, u: PART, v: VERB, vd: ADV, vn: NOUN,
  vvn: NOUN, w: PUNCT, "y": PART, z: ADJ,
}
