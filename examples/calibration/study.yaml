# Fits the Lotka-Volterra equations to two measured curves. The simulator only solves the equations.
# pelts.csv holds the thousands of hare and lynx pelts that the Hudson's Bay Company collected from 1900 to 1920,
# as github.com/stan-dev/example-models has them in knitr/lotka-volterra, from P. Howard's course notes.
# The simulator needs Python 3.10 or later and no packages.
name: calibration
variables:
  - {name: birth, min: 0.2, max: 1.2} # of hares, per year
  - {name: death, min: 0.4, max: 1.4} # of lynx
  - {name: coupling, size: 2, min: 0.01, max: 0.06, log: true} # hares lost and lynx gained, as they meet
  - {name: start, size: 2, min: 3, max: 50, log: true} # hares and lynx in 1900
data:
  year: {file: pelts.csv, column: year}
  hares_seen: {file: pelts.csv, column: hare}
  lynx_seen: {file: pelts.csv, column: lynx}
inputs:
  times: year - year[0]
outputs: [hares, lynx]
objectives: # the counts err by a factor, so their logarithms are compared
  - {name: hare_misfit, goal: min, formula: "sqrt(mean(log(hares / hares_seen)^2))"}
  - {name: lynx_misfit, goal: min, formula: "sqrt(mean(log(lynx / lynx_seen)^2))"}
evaluate:
  command: [python3, populations.py]
  persistent: true
  timeout: 1m
budget: 150
