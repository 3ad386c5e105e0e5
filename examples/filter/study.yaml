# A low-pass filter in ngspice, from E24 parts, with no wrapper script.
# One design must stand in all four corners of the parts' tolerances, and the search chooses the corner of each call.
name: filter
variables:
  - {name: c1, unit: pF, values: &shunt [100, 110, 120, 130, 150, 160, 180, 200, 220, 240, 270, 300, 330, 360, 390, 430, 470, 510, 560, 620, 680]}
  - {name: c3, unit: pF, values: *shunt}
  - {name: c5, unit: pF, values: *shunt}
  - {name: c2, unit: pF, values: &trap [10, 11, 12, 13, 15, 16, 18, 20, 22, 24, 27, 30, 33, 36, 39, 43, 47, 51, 56, 62, 68, 75, 82, 91, 100, 110, 120, 130, 150, 160, 180, 200]}
  - {name: c4, unit: pF, values: *trap}
  - {name: l2, unit: nH, values: &coil [470, 510, 560, 620, 680, 750, 820, 910, 1000, 1100, 1200, 1300]}
  - {name: l4, unit: nH, values: *coil}
cases: {kl: [0.97, 1.03], kc: [0.98, 1.02]} # factors on every coil and on every capacitor
objectives:
  - {name: loss, goal: min, unit: dB} # up to 10 MHz
  - {name: stop, goal: max, unit: dB} # the least attenuation from 16 MHz
constraints:
  - {name: rl, min: 12, unit: dB} # the return loss up to 10 MHz
evaluate:
  command: [ngspice, -b, lp.cir]
  workdir: {copy: case, templates: [lp.cir]}
  outputs:
    loss: '^loss\s*=\s*(\S+)'
    stop: '^stop\s*=\s*(\S+)'
    rl: '^rl\s*=\s*(\S+)'
  timeout: 20s
budget: 150
