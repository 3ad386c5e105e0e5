# Table 2 of Gholamnezhad, Broumandnia and Seydi (2022), with 10 objectives. The paper gives the
# population, but no budget or number of variables: those are ours.
problems:
  - {label: wfg1, name: wfg1, objectives: 10, position: 9, variables: 19}
  - {label: wfg2, name: wfg2, objectives: 10, position: 9, variables: 19}
  - {label: wfg3, name: wfg3, objectives: 10, position: 9, variables: 19}
  - {label: wfg4, name: wfg4, objectives: 10, position: 9, variables: 19}
  - {label: wfg5, name: wfg5, objectives: 10, position: 9, variables: 19}
  - {label: wfg6, name: wfg6, objectives: 10, position: 9, variables: 19}
  - {label: wfg7, name: wfg7, objectives: 10, position: 9, variables: 19}
  - {label: wfg8, name: wfg8, objectives: 10, position: 9, variables: 19}
  - {label: wfg9, name: wfg9, objectives: 10, position: 9, variables: 19}

algorithms:
  - {name: nsga3, algorithm: {core: nsga3, population: 275, operators: [sbx], screen: false}}
  - {name: rfiea, algorithm: {core: rfiea, population: 275}}
  - {name: immoea, algorithm: {core: immoea, population: 275}}
  - {name: default}

budgets: [300, 2000, 10000]
seeds: 20
