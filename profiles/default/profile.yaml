# Snakemake applies this by itself; any flag on the command line wins.
scheduler: greedy # the default solves an integer program before each of thousands of short jobs
quiet: [rules, host] # show progress and errors, not every job's list of files
rerun-incomplete: true
force-use-threads: true # rules only hand their jobs to workers, so Snakemake need not start itself for each
nolock: true # Snakemake's lock outlives a killed run, so the workflow takes one that does not
scheduler-subsample: 16 # otherwise each choice of a job weighs every ready one
