PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH)

.PHONY: install demo lint test test-slow

install: .venv/installed

.venv/installed: pyproject.toml envs/requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement envs/requirements.txt
	$(BIN)/pip install --quiet --constraint envs/requirements.txt --editable '.[ja,ko,zh,serve,cluster]'
	touch $@

.venv/installed-dev: .venv/installed envs/requirements-dev.txt
	$(BIN)/pip install --quiet --requirement envs/requirements-dev.txt
	touch $@

demo: install
	$(BIN)/snakemake --cores 32 all

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/lint-imports
	$(BIN)/mypy

test: lint
	$(BIN)/pytest --numprocesses 2 --dist loadgroup

test-slow: .venv/installed-dev
	$(BIN)/pip install --quiet kenlm==0.3.0  # an independent ARPA reader, which takes minutes to build
	$(BIN)/pytest tests/lm
	$(BIN)/pytest -m slow
