# The benchmark's settings. Values are the paper's, unless marked "ours": see docs/choices.md.
# Override any of them with, say:  snakemake --cores 12 --config dataset=meshes 'scan={resolution: 256}'

# A folder of meshes. Classes come from labels.csv, or else a .cla, or else the first-level folders.
dataset: workflow/demo
results: results
skip_unreadable: false # true leaves out meshes that cannot be read, and lists them in the report

methods: [sbr_2d3d, sbr_vc, data_aware, bof, sqfd, viewfit]
# Any of paper, posed, noisy, occluded, sensor, unseen and official: see docs/workflow.md.
protocols: [paper]
views: 20 # scans of each model, 1 to 20
seed: 0
rerank: false # true also lists every run re-ranked by viewfit's diffusion, as <run>+diffusion

# Matrices made elsewhere, to score and fuse with ours: {my_method: {paper: my_method.res}}
outside: {}

# Further settings, to run beside these and list in the same tables: {coarse: {scan: {resolution: 128}}}
variants: {}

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

# Our harder protocols. Lengths are shares of the model's longest side.
noisy:
  noise: 0.01 # standard deviation of depth
  strays: 0.05 # stray points, as a share of the true ones
occluded:
  share: 0.5 # of the points removed
sensor:
  noise: 0.003

# omega x the first run + (1 - omega) x the mean of the others. Done when `methods` has what it needs.
fusion:
  runs: [data_aware/mu0.9, sbr_2d3d/views16] # method/run, as in metrics.csv
  scaling: mean # or none, z-score, rank (ours)
  omegas: [0.2, 0.3, 0.4]
  sweep_steps: 20 # from 0 to 1. The run `best` takes, for each half of the models, the other half's best omega

# Silhouettes, shared by sbr_2d3d and sbr_vc. All ours.
outlines:
  resolution: 256
  closing: 5 # pixels across
  dilation: 3

sbr_2d3d:
  candidates: [16, 8, 4] # a run each
  base_views: 21 # or 6 or 81 (ours)
  mirror: false # also match the scan's mirror image (ours)

sbr_vc:
  alphas: [0.5, 0.333333] # a run each
  fuzziness: 2 # fuzzy c-means (ours, as are the rest)
  rounds: 100
  tolerance: 1.0e-5
  mirror: false

# Harris 3D, shared by data_aware, bof and sqfd. Lengths here and below are in diagonals of the shape's box.
keypoints:
  reach: 0.01
  k: 0.04
  spacing: 0.01 # a weaker keypoint this near to a stronger one is dropped (ours)
  limit: 2000 # on one shape (ours)
  target_vertices: 40000 # a coarser model's long edges are split until it has this many (ours)
  box: principal # along the shape's principal axes, or `aligned` with its coordinates (ours)

data_aware:
  mu: [0.8, 0.9, 1.0] # weight of the whole shape against its parts; a run each
  keypoint_share: 0.02 # of the vertices (ours, as are the rest)
  join: 0.2 # adaptive clustering
  separation: 0.4
  min_size: 10
  passes: 10
  sphere_scale: 1
  resolution: 128 # of DESIRE's images
  rays: 64 # along each side of DESIRE's sphere of rays

# The points that vote in a local descriptor, shared by bof and sqfd.
support:
  samples: 50000
  radius: 0.08
  density_radius: 0.2 # of shape contexts, as a share of the radius (ours)
  azimuth: relief # a shape context's zero points to where the surface bends away, or is `random` (ours)

bof:
  descriptors: [rsi, psi, sc, fpfh] # rectangular and polar spin images, shape contexts, FPFH; a run each
  keypoint_count: 300
  spin_width: 8
  fpfh_samples: 2000 # FPFH uses only this many of the samples (ours; the paper uses all)
  fpfh_angle: 80 # degrees; it leaves out pairs whose normals are farther apart (ours; PCL is 180)
  rsi_words: 300
  psi_words: 100
  sc_words: 900
  fpfh_words: 300
  kmeans_rounds: 8 # ours
  kmeans_samples: 120000 # descriptors at most; the paper's 360 models have 108,000 (ours)
  sigma_factor: 2 # times the median distance between words

sqfd:
  descriptors: [sc, spin] # shape contexts, Johnson's spin images; a run each
  keypoint_share: 0.02
  spin_width: 25
  target_edge: 1.5 # a model's spin-image bin, in ray spacings: the median edge of a scan (ours)
  power: 0.5 # each value is raised to this, and the descriptor then scaled to length 1 (ours)
  cluster_dimensions: 2 # principal components in which a shape's descriptors are clustered; 0 for all (ours)
  join: 0.1 # adaptive clustering
  separation: 0.2
  min_size: 10
  passes: 10 # ours
  alpha: 0.9

# Our own method.
viewfit:
  views: 160 # simulated scans of each model
  resolution: 104 # of each view
  merges: 48 # unions of several views, for scans taken from all round
  cuts: 5 # of each view and each kind, for occluded scans
  dinov2: false # true adds the run `dinov2`, which needs the extra `learn`

# Open3D's registration recipe, as a peer. It is slow, and cannot find scale. Lengths are shares of the longest side.
ransac:
  voxel: 0.025
  feature_radius: 5 # voxels
  tolerance: 1.5 # voxels, for a pair of points to count as matched
  trials: 4000
  icp_steps: 10

# Part-to-whole correspondence, after Bracha et al.: `snakemake correspondence`. See docs/correspondence.md.
# Lengths are those of a whole of area 1.
correspondence:
  dataset: workflow/bodies
  runs: [softmax, functional_map] # the paper's method and its baseline; `bundled` tests the weights of `match`
  modes: [fast, default, rotated] # `match --fast`; `match`; `match`, with both shapes moved at random
  kinds: [M, H, cut, scan] # of part; a data set that brings its own parts uses those
  m_holes: 4
  m_radius: 0.16
  h_holes: 13
  h_radius: 0.10
  # At least so many of each kind (ours)
  training_parts: 200
  validation_pairs: 24
  test_pairs: 48
  test_vertices: 5000 # shapes that share a triangulation are each remeshed to this
  # What the network sees of a whole (ours; the paper uses every vertex, and 200 eigenvectors)
  vertices: 2000
  points: 1000 # of those, in training and refinement
  eigenvectors: 128
  temperature: 0.03 # ours; the paper has 0.01 or 0.07
  stretch_weight: 1000
  wormhole: true
  steps: 20000
  compass_steps: 8000 # for the small network that finds which way up a shape is (ours)
  rate: 1.0e-3
  final_rate: 1.0e-4
  dropout: 0 # ours; the paper has 0.5
  validate_every: 1000 # steps; a killed run resumes from the last of these
  up: y # the axis along which the data set's shapes stand
  turn: 60 # degrees about it, either way, in training (ours; the paper has 90)
  tilt: 15 # standard deviation in degrees about each axis (ours)
