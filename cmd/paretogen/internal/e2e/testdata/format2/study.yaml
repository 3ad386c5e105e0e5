variables:
  - {name: a, min: 0, max: 1}
  - {name: ribs, type: int, min: 0, max: 4}
  - {name: coat, choices: [none, paint]}
  - {name: depth, min: 0.1, max: 2, log: true, when: 'coat == "paint"'}
objectives:
  - {name: sag, goal: min}
  - {name: cost, goal: min, formula: "2 * mass + ribs / 10"}
constraints: [{name: mass, max: 1.2}]
require: [a + ribs <= 4.5]
priors: [{name: engineer, beliefs: {a: {mean: 0.5, sd: 0.2}}}]
start_from: known.csv
evaluate: {command: [sh, sim.sh], workers: 2}
budget: 44
