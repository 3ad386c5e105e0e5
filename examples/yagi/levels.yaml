# The antenna of study.yaml, with 31 segments to an element as the truth, and 11 as a cheap level.
name: yagi-levels
variables: # mm
  - {name: l0, min: 980, max: 1080} # the reflector's length
  - {name: l1, min: 930, max: 1030} # the driven element's
  - {name: l2, min: 880, max: 960}
  - {name: l3, min: 860, max: 950}
  - {name: l4, min: 850, max: 940}
  - {name: l5, min: 820, max: 930}
  - {name: s1, min: 200, max: 500} # the gap before element 1
  - {name: s2, min: 80, max: 350}
  - {name: s3, min: 200, max: 600}
  - {name: s4, min: 250, max: 750}
  - {name: s5, min: 250, max: 750}
fidelity: {name: segments, values: [11, 31], cost: [1, 6]} # odd, so that one is in the middle
inputs: # what yagi.nec needs, in metres
  feed: ceil(segments / 2)
  h0: l0 / 2000
  h1: l1 / 2000
  h2: l2 / 2000
  h3: l3 / 2000
  h4: l4 / 2000
  h5: l5 / 2000
  x1: s1 / 1000
  x2: x1 + s2 / 1000
  x3: x2 + s3 / 1000
  x4: x3 + s4 / 1000
  x5: x4 + s5 / 1000
outputs:
  - {name: reflection, formula: "sqrt(((r - 50)^2 + x^2) / ((r + 50)^2 + x^2))"} # on a 50 ohm line
objectives:
  - {name: gain, goal: max, formula: "min(front)"} # dBi
  - {name: fb, goal: max, formula: "min(front - back)"} # dB
  - {name: boom, goal: min, formula: "s1 + s2 + s3 + s4 + s5"}
constraints:
  - {name: swr, max: 1.5, formula: "max((1 + reflection) / (1 - reflection))"}
evaluate:
  command: [nec2c, -i, yagi.nec, -o, yagi.out]
  workdir: {templates: [yagi.nec]}
  outputs: # each has one match for each frequency; r and x are the impedance at the feed
    front: {file: yagi.out, take: all, pattern: '^ +90\.00 +0\.00 +\S+ +\S+ +(\S+)'}
    back: {file: yagi.out, take: all, pattern: '^ +90\.00 +180\.00 +\S+ +\S+ +(\S+)'}
    r: {file: yagi.out, take: all, pattern: '\(WATTS\)\n(?: +\S+){6} +(\S+)'}
    x: {file: yagi.out, take: all, pattern: '\(WATTS\)\n(?: +\S+){7} +(\S+)'}
  timeout: 20s
budget: 100
