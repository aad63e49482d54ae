format: 1
sealed: true  # the file is whole only if its last line is `end: true`
task: segment
alpha: 1
temperature: 2
tags: ["B", "M", "E", "S"]
start:
  counts: {"B": 2}
transition:
  counts:
    "B": {"M": 1, "E": 4}
    "M": {"E": 1}
    "E": {"B": 1, "S": 2}
    "S": {"B": 2}
emission:
  counts: |
    S 在 2
    B 小 2
    B 睡 2
    E 觉 2
    M 书 1
    B 图 1
    E 狗 1
    E 猫 1
    E 馆 1
words: |
  图书馆 1
  在 2
  小狗 1
  小猫 1
  睡觉 2
context: |
  0 2:0*2
  1 3:7 6:8
  2 7:0 8:0
  3 4:1,9
  4 0:3*2
  5 9:6
  6 5:1
  7 1:2
  8 1:2
  9 3:5
end: true
