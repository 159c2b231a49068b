# Whether a large corpus of another domain helps a small one: TICO-19 alone, and with the Bible.
#   snakemake --cores 32 all --configfile experiments/domains.yaml
systems: [baseline, contextual]
unknown_words: copy  # so that only the second corpus can fill the first one's gaps
tuning: {runs: 3}
pairs:
  alone: &tico
    source: en
    target: hi
    train: ../shared/data/en-hi-tico19/train
    dev: ../shared/data/en-hi-tico19/dev
    test: ../shared/data/en-hi-tico19/test
  with-bible:
    <<: *tico
    train: [../shared/data/en-hi-tico19/train, ../shared/data/en-hi-bible/train]
