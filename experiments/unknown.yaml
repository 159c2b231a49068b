# What guessing unknown words gains over copying them. The Bibles are cut to 5,000 pairs first:
#   for x in ar hi; do for side in en $x; do
#     xzcat ../shared/data/en-$x-bible/train.$side.xz | sed -n 1,5000p > bible-$x.$side
#   done; done
#   snakemake --cores 32 all --configfile experiments/unknown.yaml
systems:
  copying: {base: baseline, unknown_words: copy}
  baseline:
memory: false
evaluation: {metrics: [bleu, char-bleu, chrf]}
decoding:
  distortion_limits: {baseline: [3]}
tuning: {runs: 2}
pairs:
  ar-en:
    train: bible-ar
    dev: ../shared/data/en-ar-bible/dev
    test: ../shared/data/en-ar-bible/test
    decoding:
      distortion_limits: {baseline: [10]}
    tuning: {runs: 3}
  en-hi:
    train: bible-hi
    dev: ../shared/data/en-hi-bible/dev
    test: ../shared/data/en-hi-bible/test
    tuning: {runs: 1}
  de-en: &catalogs
    train:
      wheels:
        - weblate==5.14.3
        - pretix==2026.10.1
        - django==5.2.20
        - django-cms==5.1.3
        - django-allauth==65.24.0
        - ckan==2.12.0
    dev: {holdout: 1000}
    test: {holdout: 1000}
  pl-en: *catalogs
  en-de: *catalogs
  en-ja:
    train:
      wheels:
        - horizon==27.0.0
        - nova==34.0.0
        - cinder==29.0.0
        - openstack-heat==27.0.1
        - glance==33.0.0
        - neutron==29.0.0
    dev: {holdout: 400}
    test: {holdout: 400}
