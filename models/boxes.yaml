# Three boxes hold red (红) and white (白) balls. A ball is drawn, and then the next box is chosen.
format: 1
task: tag
source: Li Hang, Statistical Learning Methods, the boxes-and-balls example
closed_vocabulary: true
meanings: {"1": the first box, "2": the second box, "3": the third box}
start:
  probabilities: {"1": 0.2, "2": 0.4, "3": 0.4}
transition:
  probabilities:
    "1": {"1": 0.5, "2": 0.2, "3": 0.3}
    "2": {"1": 0.3, "2": 0.5, "3": 0.2}
    "3": {"1": 0.2, "2": 0.3, "3": 0.5}
emission:
  probabilities:
    "1": {红: 0.5, 白: 0.5}
    "2": {红: 0.4, 白: 0.6}
    "3": {红: 0.7, 白: 0.3}
