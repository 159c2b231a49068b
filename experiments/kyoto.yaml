# English to Japanese on NICT's Kyoto corpus, with the baseline at both distortion limits.
#   snakemake --cores 32 all --configfile experiments/kyoto.yaml
systems: [baseline, neural]
parser: {model: compact}
decoding:
  distortion_limits: {baseline: [10, 3]}
pairs:
  en-ja-kyoto:
    source: en
    target: ja
    train: ../shared/data/en-ja-kyoto/train
    dev: ../shared/data/en-ja-kyoto/dev
    test: {test: ../shared/data/en-ja-kyoto/test, ntrex: ../shared/data/ntrex/test}
    gold: ../shared/data/gold-align-en-ja/dev
