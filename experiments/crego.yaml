# Crego's slides on Europarl, in both directions: base, rgraph and pos, beside phrase-based systems.
#   snakemake --cores 32 all --configfile experiments/crego.yaml
systems: [ngram, ngram-graph, ngram-graph-pos, baseline, patterns]
pretokenized: true
train: ../shared/data/en-es-europarl/train
dev: ../shared/data/en-es-europarl/dev
test: ../shared/data/en-es-europarl/test
decoding:
  distortion_limits: {ngram: [0, 5], baseline: [5, 0]}
tuning: {runs: 3}
pairs:
  es-en:
    parser: &spanish
      treebank: ../shared/data/ud/es
      training: {tagger_epochs: 15, parser_epochs: 1, threads: 1}   # only its tags are read
    target_parser: &english {model: compact}
  en-es:
    parser: *english
    target_parser: *spanish
