systems:
  - baseline
  - rules
  - linear
  - neural
  - contextual
  - contextual-tree
  - neural-lattice
  - contextual-lattice
  - patterns
  - ngram-graph-pos

parser:
  treebank: data/trees.conllu
  training: {tagger_epochs: 6, parser_epochs: 10, hidden_size: 16, layers: 1, threads: 1}
classes: {count: 8}
rules: {rounds: 3, templates: 30}
neural: {embedding: 4, hidden: [12, 8], batch_size: 32, learning_rate: 0.02}
contextual: {embedding: 8, hidden: 8, layers: 2, learning_rate: 0.02}
patterns: {max_length: 9, min_share: 0.1}
lm: {order: 3}
decoding:
  distortion_limits: {baseline: [10, 1]}
tuning: {iterations: 2, nbest: 20, restarts: 1}
preordering: {rounds: 1}

pairs:
  en-xx:
    train: data/train
    dev: data/dev
    test: data/test
  classes:
    source: en
    target: xx
    train: data/train
    dev: data/dev
    test: data/test
    systems: [patterns]
    source_tags: classes
    phrases: {reordering: wbe-msd}
