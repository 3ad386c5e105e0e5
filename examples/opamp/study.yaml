# A two-stage CMOS op-amp in ngspice. Sizes are in metres, and the rest in A, F and ohms.
name: opamp
variables:
  - {name: w1, min: 2e-6, max: 200e-6, log: true}
  - {name: w3, min: 2e-6, max: 200e-6, log: true}
  - {name: w5, min: 2e-6, max: 200e-6, log: true}
  - {name: w6, min: 5e-6, max: 1000e-6, log: true}
  - {name: w7, min: 5e-6, max: 500e-6, log: true}
  - {name: l1, min: 0.35e-6, max: 4e-6, log: true}
  - {name: l2, min: 0.35e-6, max: 4e-6, log: true}
  - {name: ibias, min: 1e-6, max: 100e-6, log: true}
  - {name: cc, min: 0.2e-12, max: 10e-12, log: true}
  - {name: rz, min: 50, max: 50000, log: true}
objectives:
  - {name: gain, goal: max}
  - {name: ugf, goal: max}
  - {name: power, goal: min}
constraints:
  - {name: pm, min: 60}
evaluate:
  command: [ngspice, -b, opamp.cir]
  workdir: {copy: case, templates: [opamp.cir]}
  outputs:
    gain: '^gain\s*=\s*(\S+)'
    ugf: '^ugf\s*=\s*(\S+)'
    pm: '^pm\s*=\s*(\S+)'
    power: '^power\s*=\s*(\S+)'
  timeout: 20s
budget: 200
