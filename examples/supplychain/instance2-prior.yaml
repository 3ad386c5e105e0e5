# Three customers order from three factories.
# The three factories are alike, so the largest customer overloads its nearest
# one and should send some orders farther.
name: supplychain-2-prior

variables:
  # How each customer splits its orders. Only the ratios of its three values count.
  - {name: c1_to_f1, min: 0, max: 1}
  - {name: c1_to_f2, min: 0, max: 1}
  - {name: c1_to_f3, min: 0, max: 1}
  - {name: c2_to_f1, min: 0, max: 1}
  - {name: c2_to_f2, min: 0, max: 1}
  - {name: c2_to_f3, min: 0, max: 1}
  - {name: c3_to_f1, min: 0, max: 1}
  - {name: c3_to_f2, min: 0, max: 1}
  - {name: c3_to_f3, min: 0, max: 1}
  # The share of its capacity that a factory waits for before it starts a batch.
  - {name: min_batch_f1, min: 0, max: 1}
  - {name: min_batch_f2, min: 0, max: 1}
  - {name: min_batch_f3, min: 0, max: 1}

objectives:
  - {name: time, goal: min}      # mean steps from order to delivery
  - {name: unused, goal: min}    # empty share of the batches

evaluate:
  command: [go, run, ., -instance, "2"]    # runs in this folder
  persistent: true                          # one process answers every design

budget: 300    # simulator calls
seed: 1        # of the search; the simulator's -seed flag sets the demands

# "Use the nearest factory." The advice says nothing of the batches, so they may be anything.
priors:
  - name: nearest-factory
    beliefs:
      c1_to_f1: {mean: 1, sd: 0.316}
      c1_to_f2: {mean: 0, sd: 0.316}
      c1_to_f3: {mean: 0, sd: 0.316}
      c2_to_f1: {mean: 0, sd: 0.316}
      c2_to_f2: {mean: 1, sd: 0.316}
      c2_to_f3: {mean: 0, sd: 0.316}
      c3_to_f1: {mean: 0, sd: 0.316}
      c3_to_f2: {mean: 0, sd: 0.316}
      c3_to_f3: {mean: 1, sd: 0.316}
