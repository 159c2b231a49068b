# De Gispert et al. (2015): Table 1 (stack 1,000), Table 2 (stack 50) and Figure 2 (crossings),
# on the corpora at hand, with the contextual preorderer beside the paper's three. Kyoto has
# the lattices too, and Japanese to English shows a source without a parser.
#   snakemake --cores 32 all --configfile experiments/paper.yaml
systems: [baseline, rules, linear, paper, neural, contextual]
parser: {model: compact}
preordering: {rounds: 1}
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
    systems:
      [baseline, rules, linear, paper, neural, contextual, contextual-tree, neural-lattice, contextual-lattice]
    preordering: {rounds: 2}
    tuning: {runs: 3}
  en-ja-wide:   # the first of those runs again, with Table 1's search
    source: en
    target: ja
    train: ../shared/data/en-ja-kyoto/train
    dev: ../shared/data/en-ja-kyoto/dev
    test: ../shared/data/en-ja-kyoto/test
    systems: [baseline, rules, linear, neural]
    preordering: {rounds: 2}
    decoding: {stack_sizes: [50, 1000]}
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
    gold: ../shared/data/gold-align-en-es/test
  en-pt:
    train: ../shared/data/en-pt-pydocs/train
    dev: ../shared/data/en-pt-pydocs/dev
    test: {test: ../shared/data/en-pt-pydocs/test, ntrex: ../shared/data/ntrex/test}
  ja-en:
    train: ../shared/data/en-ja-tanaka/train
    dev: ../shared/data/en-ja-tanaka/dev
    test: ../shared/data/en-ja-tanaka/test
    pretokenized: true
    systems: [baseline, contextual]
