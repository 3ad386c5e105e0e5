# What screening and each operator add to the default search. See bench/methods/search.md.
problems:
  - {name: zdt1, variables: 12, shift: 1}
  - {name: dtlz2, variables: 8, shift: 1}
  - {name: wfg4, variables: 8, objectives: 2, position: 2}
  - {name: lz5}
algorithms:
  - {name: default}
  - {name: textbook, algorithm: {population: 20, operators: [sbx], screen: false}}
  - {name: no-screen, algorithm: {screen: false}}
  - {name: no-sbx, algorithm: {operators: [de, jump, invgp, dae, walkpull]}}
  - {name: no-de, algorithm: {operators: [sbx, jump, invgp, dae, walkpull]}}
  - {name: no-jump, algorithm: {operators: [sbx, de, invgp, dae, walkpull]}}
  - {name: no-invgp, algorithm: {operators: [sbx, de, jump, dae, walkpull]}}
  - {name: no-dae, algorithm: {operators: [sbx, de, jump, invgp, walkpull]}}
  - {name: no-walkpull, algorithm: {operators: [sbx, de, jump, invgp, dae]}}
  - {name: no-model, algorithm: {operators: [sbx, de, jump, nearest-design]}}
  - {name: no-learned-set, algorithm: {operators: [sbx, de, jump]}}
budgets: 150
seeds: 11
