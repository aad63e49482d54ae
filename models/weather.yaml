# The weather is hidden, and what a friend did each day is seen.
format: 1
task: tag
source: the weather example that is widely used to teach the Viterbi algorithm
closed_vocabulary: true
meanings: {Rainy: a rainy day, Sunny: a sunny day}
start:
  probabilities: {Rainy: 0.6, Sunny: 0.4}
transition:
  probabilities:
    Rainy: {Rainy: 0.7, Sunny: 0.3}
    Sunny: {Rainy: 0.4, Sunny: 0.6}
emission:
  probabilities:
    Rainy: {walk: 0.1, shop: 0.4, clean: 0.5}
    Sunny: {walk: 0.6, shop: 0.3, clean: 0.1}
