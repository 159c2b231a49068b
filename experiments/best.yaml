# What the joint model adds to the lattice that it rescores.
#   snakemake --cores 32 all --configfile experiments/best.yaml
systems: [contextual-lattice, best]
pairs:
  en-ja-kyoto:
    source: en
    target: ja
    train: ../shared/data/en-ja-kyoto/train
    dev: ../shared/data/en-ja-kyoto/dev
    test: {test: ../shared/data/en-ja-kyoto/test, ntrex: ../shared/data/ntrex/test}
    tuning: {runs: 3}
  en-ar:
    train: ../shared/data/en-ar-bible/train
    dev: ../shared/data/en-ar-bible/dev
    test: {test: ../shared/data/en-ar-bible/test, ntrex: ../shared/data/ntrex/test}
