# A two-stage CMOS op-amp in ngspice.
name: opamp
variables:
  - {name: w1, min: 2e-6, max: 200e-6, log: true, unit: m}
  - {name: w3, min: 2e-6, max: 200e-6, log: true, unit: m}
  - {name: w5, min: 2e-6, max: 200e-6, log: true, unit: m}
  - {name: w6, min: 5e-6, max: 1000e-6, log: true, unit: m}
  - {name: w7, min: 5e-6, max: 500e-6, log: true, unit: m}
  - {name: l1, min: 0.35e-6, max: 4e-6, log: true, unit: m}
  - {name: l2, min: 0.35e-6, max: 4e-6, log: true, unit: m}
  - {name: ibias, min: 1e-6, max: 100e-6, log: true, unit: A}
  - {name: cc, min: 0.2e-12, max: 10e-12, log: true, unit: F}
  - {name: rz, min: 50, max: 50000, log: true, unit: ohm}
objectives:
  - {name: gain, goal: max, unit: dB}
  - {name: ugf, goal: max, unit: Hz}
  - {name: power, goal: min, unit: W}
constraints:
  - {name: pm, min: 60, unit: deg}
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
