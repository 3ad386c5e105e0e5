# Table 2 of Gholamnezhad, Broumandnia and Seydi (2022), with 5 objectives. The paper gives the
# population, but no budget or number of variables: those are ours.
problems:
  - {label: wfg1, name: wfg1, objectives: 5, position: 4, variables: 14}
  - {label: wfg2, name: wfg2, objectives: 5, position: 4, variables: 14}
  - {label: wfg3, name: wfg3, objectives: 5, position: 4, variables: 14}
  - {label: wfg4, name: wfg4, objectives: 5, position: 4, variables: 14}
  - {label: wfg5, name: wfg5, objectives: 5, position: 4, variables: 14}
  - {label: wfg6, name: wfg6, objectives: 5, position: 4, variables: 14}
  - {label: wfg7, name: wfg7, objectives: 5, position: 4, variables: 14}
  - {label: wfg8, name: wfg8, objectives: 5, position: 4, variables: 14}
  - {label: wfg9, name: wfg9, objectives: 5, position: 4, variables: 14}

algorithms:
  - {name: nsga3, algorithm: {core: nsga3, population: 126, operators: [sbx], screen: false}}
  - {name: rfiea, algorithm: {core: rfiea, population: 126}}
  - {name: immoea, algorithm: {core: immoea, population: 126}}
  - {name: default}

budgets: [300, 2000, 10000]
seeds: 20
