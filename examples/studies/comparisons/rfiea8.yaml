# Table 2 of Gholamnezhad, Broumandnia and Seydi (2022), with 8 objectives. The paper gives the
# population, but no budget or number of variables: those are ours.
problems:
  - {label: wfg1, name: wfg1, objectives: 8, position: 7, variables: 17}
  - {label: wfg2, name: wfg2, objectives: 8, position: 7, variables: 17}
  - {label: wfg3, name: wfg3, objectives: 8, position: 7, variables: 17}
  - {label: wfg4, name: wfg4, objectives: 8, position: 7, variables: 17}
  - {label: wfg5, name: wfg5, objectives: 8, position: 7, variables: 17}
  - {label: wfg6, name: wfg6, objectives: 8, position: 7, variables: 17}
  - {label: wfg7, name: wfg7, objectives: 8, position: 7, variables: 17}
  - {label: wfg8, name: wfg8, objectives: 8, position: 7, variables: 17}
  - {label: wfg9, name: wfg9, objectives: 8, position: 7, variables: 17}

algorithms:
  - {name: nsga3, algorithm: {core: nsga3, population: 156, operators: [sbx], screen: false}}
  - {name: rfiea, algorithm: {core: rfiea, population: 156}}
  - {name: immoea, algorithm: {core: immoea, population: 156}}
  - {name: default}

budgets: [300, 2000, 10000]
seeds: 20
