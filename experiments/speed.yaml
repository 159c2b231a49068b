# The models that benchmarks/decoding.py sets against Moses2: a distant pair, and a European one.
#   snakemake --cores 32 all --configfile experiments/speed.yaml
systems: [baseline, contextual]
decoding:
  distortion_limits: {baseline: [10, 3]}
pairs:
  en-ja-kyoto:
    source: en
    target: ja
    train: ../shared/data/en-ja-kyoto/train
    dev: ../shared/data/en-ja-kyoto/dev
    test: ../shared/data/en-ja-kyoto/test
  en-es:
    train: ../shared/data/en-es-europarl/train
    dev: ../shared/data/en-es-europarl/dev
    test: ../shared/data/en-es-europarl/test
