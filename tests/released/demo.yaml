# What `snakemake --cores 32 all` builds. docs/config.md lists every setting.
# A setting at this level holds for all pairs; the same one inside a pair overrides it.

# No preordering; a network over dependency trees; and one that needs no parser.
systems: [baseline, neural, contextual]

pairs:
  # The demo: OpenStack's Japanese message catalogs (Apache 2.0), read from pinned wheels.
  en-ja:
    train:
      wheels:
        - horizon==27.0.0
        - nova==34.0.0
        - cinder==29.0.0
        - openstack-heat==27.0.1
        - glance==33.0.0
        - neutron==29.0.0
    dev: {holdout: 400}        # pairs taken out of the training corpus, for tuning
    test: {holdout: 400}       # and for scoring
    parser: {model: compact}   # ships with preorder; leave out for Stanza's pretrained model

  # Your own pair. A corpus is a stem: data/train means data/train.en and data/train.ko,
  # compressed or not. It may also be a .tsv, .tmx or .po file, or a list of corpora.
  #
  # en-ko:
  #   train: data/train
  #   dev: data/dev
  #   test: {in: data/test, news: data/newstest}
  #   lm: {order: 4}
  #   tuning: {runs: 3}
