# 10,000 particles. More of them in a larger region keep the density.
physics: {steps_per_second: 480}
objects:
  - gas: {count: 10000, region: [2.5, 2, 2], life: 100}
