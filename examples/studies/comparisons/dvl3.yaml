# Table II of Oliveira, Gusmão and Britto, Learning Decision Variables in Many-Objective Optimization Problems,
# with 3 objectives. The hypervolume's reference points are the paper's. Each problem comes twice:
# as published, and with its optimum moved off the centre or edge of the box.
problems:
  - &dtlz1 {label: dtlz1, name: dtlz1, objectives: 3, variables: 12, reference: [300, 300, 300]}
  - &dtlz2 {label: dtlz2, name: dtlz2, objectives: 3, variables: 12, reference: [2, 2, 2]}
  - &dtlz3 {label: dtlz3, name: dtlz3, objectives: 3, variables: 12, reference: [700, 700, 700]}
  - &dtlz4 {label: dtlz4, name: dtlz4, objectives: 3, variables: 12, reference: [2, 2, 2]}
  - &dtlz5 {label: dtlz5, name: dtlz5, objectives: 3, variables: 12, reference: [4, 6, 8]}
  - &dtlz6 {label: dtlz6, name: dtlz6, objectives: 3, variables: 12, reference: [10, 18, 26]}
  - &dtlz7 {label: dtlz7, name: dtlz7, objectives: 3, variables: 12, reference: [10, 18, 26]}
  - {<<: *dtlz1, label: dtlz1-moved, shift: 1}
  - {<<: *dtlz2, label: dtlz2-moved, shift: 1}
  - {<<: *dtlz3, label: dtlz3-moved, shift: 1}
  - {<<: *dtlz4, label: dtlz4-moved, shift: 1}
  - {<<: *dtlz5, label: dtlz5-moved, shift: 1}
  - {<<: *dtlz6, label: dtlz6-moved, shift: 1}
  - {<<: *dtlz7, label: dtlz7-moved, shift: 1}

algorithms:
  - {name: nsga3, algorithm: {core: nsga3, population: 91, operators: [sbx], screen: false}}
  - {name: default}
  # The paper sizes the first sample by the budget.
  - {name: dvl-linear-250, budgets: [250], algorithm: {core: dvl, learner: linear, raw_objectives: true, initial: 159, dvl_iterations: 1}}
  - {name: dvl-linear-500, budgets: [500], algorithm: {core: dvl, learner: linear, raw_objectives: true, initial: 227, dvl_iterations: 3}}
  - {name: dvl-linear-1000, budgets: [1000], algorithm: {core: dvl, learner: linear, raw_objectives: true, initial: 363, dvl_iterations: 7}}
  - {name: dvl-linear-1500, budgets: [1500], algorithm: {core: dvl, learner: linear, raw_objectives: true, initial: 681, dvl_iterations: 9}}
  - {name: dvl-linear-10000, budgets: [10000], algorithm: {core: dvl, learner: linear, raw_objectives: true, initial: 8726, dvl_iterations: 14}}
  - {name: dvl-mlp-250, budgets: [250], algorithm: {core: dvl, learner: mlp, raw_objectives: true, initial: 159, dvl_iterations: 1}}
  - {name: dvl-mlp-500, budgets: [500], algorithm: {core: dvl, learner: mlp, raw_objectives: true, initial: 227, dvl_iterations: 3}}
  - {name: dvl-mlp-1000, budgets: [1000], algorithm: {core: dvl, learner: mlp, raw_objectives: true, initial: 363, dvl_iterations: 7}}
  - {name: dvl-mlp-1500, budgets: [1500], algorithm: {core: dvl, learner: mlp, raw_objectives: true, initial: 681, dvl_iterations: 9}}
  - {name: dvl-mlp-10000, budgets: [10000], algorithm: {core: dvl, learner: mlp, raw_objectives: true, initial: 8726, dvl_iterations: 14}}

budgets: [250, 500, 1000, 1500, 10000]
seeds: 20
