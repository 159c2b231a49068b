# `best` beside the other systems in seven languages, and on Kyoto its parts added one at a time.
#   snakemake --cores 32 all --configfile experiments/best.yaml
systems: [baseline, neural, contextual, best]
parser: {model: compact}
preordering: {rounds: 1}
pairs:
  en-ja-kyoto:
    source: en
    target: ja
    train: ../shared/data/en-ja-kyoto/train
    dev: ../shared/data/en-ja-kyoto/dev
    test: {test: ../shared/data/en-ja-kyoto/test, ntrex: ../shared/data/ntrex/test}
    gold: ../shared/data/gold-align-en-ja/dev
    systems:
      baseline:
      contextual-lattice:
      with-classes: {base: best, encoder: {teach: false}, joint: {rescore: false}}
      with-encoder: {base: best, joint: {rescore: false}}
      best:
    preordering: {rounds: 2}
    tuning: {runs: 3}
  en-ko:
    train: ../shared/data/en-ko-pydocs/train
    dev: ../shared/data/en-ko-pydocs/dev
    test: {test: ../shared/data/en-ko-pydocs/test, ntrex: ../shared/data/ntrex/test}
  en-zh:
    train: ../shared/data/en-zh-pydocs/train
    dev: ../shared/data/en-zh-pydocs/dev
    test: {test: ../shared/data/en-zh-pydocs/test, ntrex: ../shared/data/ntrex/test}
  en-ar:
    train: ../shared/data/en-ar-bible/train
    dev: ../shared/data/en-ar-bible/dev
    test: {test: ../shared/data/en-ar-bible/test, ntrex: ../shared/data/ntrex/test}
  en-hi:
    train: ../shared/data/en-hi-bible/train
    dev: ../shared/data/en-hi-bible/dev
    test: {test: ../shared/data/en-hi-bible/test, ntrex: ../shared/data/ntrex/test}
  en-es:
    train: ../shared/data/en-es-europarl/train
    dev: ../shared/data/en-es-europarl/dev
    test: {test: ../shared/data/en-es-europarl/test, ntrex: ../shared/data/ntrex/test}
  en-pt:
    train: ../shared/data/en-pt-pydocs/train
    dev: ../shared/data/en-pt-pydocs/dev
    test: {test: ../shared/data/en-pt-pydocs/test, ntrex: ../shared/data/ntrex/test}
