# The benchmark gives it objects, a camera and a light.
objects: []
