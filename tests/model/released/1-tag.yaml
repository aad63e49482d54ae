format: 1
sealed: true  # the file is whole only if its last line is `end: true`
task: tag
alpha: 1
temperature: 2
tags: [".", "DT", "MD", "NN", "VB", "VBZ"]
start:
  counts: {"DT": 3}
transition:
  counts:
    "DT": {"NN": 3}
    "MD": {"VB": 1}
    "NN": {"MD": 1, "VBZ": 2}
    "VB": {".": 1}
    "VBZ": {".": 1}
emission:
  counts: |
    . . 2
    DT The 2
    NN dog 2
    DT A 1
    MD can 1
    VBZ ends 1
    NN run 1
    VB run 1
    VBZ sleeps 1
context: |
  0 2:0*2 4:0
  1 0:5,6
  2 3:0 7:0
  3 5:2 9:2
  4 3:0
  5 8:4
  6 0:4
  7 6:2
  8 1:3
  9 1:4
end: true
