# 10,000 particles. A larger size keeps the depth, and so the number of steps.
physics: {steps_per_second: 480}
objects:
  - liquid: {size: [0.5, 0.32, 0.5], tank: 4, spacing: 0.02}
