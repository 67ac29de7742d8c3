# snakemake --profile workflow/profiles/slurm. Add slurm_account and slurm_partition below if your site needs them.
executor: slurm
jobs: 100
cores: 1 # for each submission
retries: 2 # each with more memory and time
latency-wait: 30

# A model's dozen small jobs go together, ten models to a submission.
groups:
  normalize_model: models
  raycast_model: models
  triangulate_scans: models
  read_official_scans: models
  describe_target: models
  describe_queries: models
  join_matrix: scores
  score_matrix: scores
  sample_shapes: shapes
group-components:
  models: 10
  shapes: 50

# Megabytes and minutes: about twice what docs/results.md measured. A group gets the sum of its jobs' minutes.
default-resources:
  mem_mb: 1500 * attempt
  runtime: 1 * attempt
set-resources:
  fit_method:
    mem_mb: (1500 + 4 * input.size_mb) * attempt
    runtime: (15 + input.size_mb // 50) * attempt
  compute_distances:
    mem_mb: (1500 + 3 * input.size_mb) * attempt
    runtime: (10 + input.size_mb // 20) * attempt
  export_benchmark:
    runtime: (10 + input.size_mb // 100) * attempt
  link_models:
    runtime: 10 * attempt
  rerank_matrix:
    runtime: 5 * attempt
  fuse_runs:
    runtime: 10 * attempt
  list_truth:
    runtime: 10 * attempt
  draw_gallery:
    mem_mb: (1500 + 2 * input.size_mb) * attempt
    runtime: 10 * attempt
  write_metrics:
    runtime: 5 * attempt
  write_report:
    runtime: 10 * attempt
  cut_test_shapes:
    runtime: 5 * attempt
  train_compass:
    mem_mb: 2000 * attempt
    runtime: 15 * attempt
  train_matcher: # it resumes after a timeout. Add gpu: 1 to use one
    mem_mb: 2000 * attempt
    runtime: 90 * attempt
  match_parts:
    mem_mb: 2000 * attempt
    runtime: 20 * attempt
  score_matches:
    runtime: 5 * attempt
