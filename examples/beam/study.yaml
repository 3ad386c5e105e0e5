# A steel cantilever of three 300 mm segments with 2 kN at its tip, in CalculiX. Sizes are in mm, from a stock list.
name: beam
variables:
  - {name: width, min: 10, max: 40}
  - {name: root, values: [30, 35, 40, 50, 60, 70, 80, 100]}
  - {name: middle, values: [20, 25, 30, 35, 40, 50, 60, 70, 80]}
  - {name: tip, values: [15, 20, 25, 30, 35, 40, 50, 60]}
objectives:
  - {name: mass, goal: min, formula: "7.85e-6 * 300 * width * (root + middle + tip)"}   # kg
  - {name: sag, goal: min}                                                              # mm
constraints:
  - {name: frequency, min: 40}                                                          # Hz, of the first mode
evaluate:
  command: [ccx, beam]
  workdir: {copy: case, templates: [beam.inp]}
  outputs:
    sag: {file: beam.dat, pattern: 'displacements.*\n\s+\d+\s+\S+\s+(\S+)'}
    frequency: {file: beam.dat, pattern: '\(RAD/TIME\)\s+1\s+\S+\s+\S+\s+(\S+)'}
  timeout: 60s
budget: 60
