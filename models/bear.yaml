# "The bear is on the move." The counts are raw: one is added to each when the model is loaded.
format: 1
task: tag
source: Brown corpus counts from Manning and Schütze, Foundations of Statistical Natural Language Processing, chapter 10
closed_vocabulary: true
meanings:
  AT: article
  BEZ: the word "is"
  IN: preposition
  NN: singular or mass noun
  VB: verb, base form
  PERIOD: end of a sentence
start:
  probabilities: {AT: 0.2, BEZ: 0.1, IN: 0.1, NN: 0.2, VB: 0.3, PERIOD: 0.1}
transition:
  counts:
    AT: {NN: 48635, PERIOD: 19}
    BEZ: {AT: 1973, IN: 426, NN: 187, PERIOD: 38}
    IN: {AT: 43322, IN: 1325, NN: 17314, PERIOD: 185}
    NN: {AT: 1067, BEZ: 3720, IN: 42470, NN: 11773, VB: 614, PERIOD: 21392}
    VB: {AT: 6072, BEZ: 42, IN: 4758, NN: 1476, VB: 129, PERIOD: 1522}
    PERIOD: {AT: 8016, BEZ: 75, IN: 4656, NN: 1329, VB: 954}
emission:
  counts:
    AT: {the: 69016}
    BEZ: {is: 10065}
    IN: {"on": 5484}
    NN: {bear: 10, move: 36, president: 382, progress: 108}
    VB: {bear: 43, move: 133, progress: 4}
    PERIOD: {".": 48809}
