# English to German and Polish from the catalogs of web applications, for benchmarks/catalogs.py.
#   snakemake --cores 32 all --configfile experiments/catalogs.yaml
systems: [contextual]
pairs:
  en-de: &catalogs
    train:
      wheels:
        - weblate==5.14.3
        - pretix==2026.10.1
        - django==5.2.20
        - django-cms==5.1.3
        - django-allauth==65.24.0
        - ckan==2.12.0
    dev: {holdout: 1000}
    test: {holdout: 500}
  en-pl: *catalogs
