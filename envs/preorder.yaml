# For `snakemake --sdm conda`. The package itself comes from the installation that runs Snakemake.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
