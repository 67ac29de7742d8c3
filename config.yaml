# The benchmark's settings. Values are the paper's, unless marked "ours": see docs/choices.md.
# Override any of them with, say:  snakemake --cores 12 --config dataset=meshes 'scan={resolution: 256}'

# A folder of meshes. Classes come from labels.csv, or else a .cla, or else the first-level folders.
dataset: workflow/demo
results: results

methods: [viewfit]
# paper: scans stay in the model's frame.  posed: each gets a random rotation, shift and scale.
protocols: [paper]
views: 20 # scans of each model, 1 to 20
seed: 0

scan:
  resolution: 512 # rays along each side of the raster (ours)
  min_points: 32 # a scan with fewer is counted as tiny, and ranks at chance (ours)
  # Greedy projection triangulation
  mu: 2.5 # a point reaches this many times the distance to its nearest neighbour
  neighbours: 20
  normal_neighbours: 20 # ours
  max_edge: 8 # in ray spacings (ours)
  min_angle: 10 # degrees (ours, as are the next two)
  max_angle: 120
  max_surface_angle: 45
  fill_holes: true

# Our own method.
viewfit:
  views: 160 # of each model
  resolution: 72 # of each view
  grid: 12 # cells along each side of a view's density grid
  dimensions: 256 # kept by PCA
