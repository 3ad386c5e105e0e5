# The first chain, for every demand and price of transport at once.
name: supplychain-conditions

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

conditions:
  - {name: demand, min: 0.5, max: 1.2}          # as a multiple of the usual orders
  - {name: transport_cost, min: 0, max: 0.2}    # of one unit for one step

objectives:
  - {name: time, goal: min}    # mean steps from order to delivery
  - {name: cost, goal: min}    # of a unit, with its share of empty batches and its transport

evaluate:
  command: [go, run, ., -instance, "1"]
  persistent: true

budget: 400
