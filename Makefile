PYTHON ?= python$(file < .python-version)
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH)

# PyTorch's build: cpu, gpu, or a name on PyTorch's index such as cu126. The last choice is kept.
# Where there is no GPU, `any` is the CPU build if that can be reached.
LAST_TORCH := $(patsubst .venv/torch-%,%,$(wildcard .venv/torch-*))
TORCH ?= $(or $(LAST_TORCH),$(if $(shell nvidia-smi -L 2> /dev/null | grep '^GPU'),gpu,any))
TORCH_BUILD := $(TORCH:any=cpu)
TORCH_INDEX ?= https://download.pytorch.org/whl/$(TORCH_BUILD)
TORCH_VERSION := $(shell sed -n 's/^torch==//p' envs/requirements.txt)
INSTALL_ALONE := $(BIN)/pip install --quiet --no-deps
TAKE_CUDA := echo "No CPU build of PyTorch can be reached, so PyPI's is taken: 3 GB more, with CUDA." >&2
GIVE_UP := { echo 'Set TORCH_INDEX to a mirror of that index, or TORCH=gpu for the build with CUDA.' >&2; exit 1; }

.PHONY: install demo lint test test-slow

install: .venv/installed

# PyPI's build brings CUDA on Linux, and is the only one on macOS. Any other is asked for by its
# full version, so that pip cannot take PyPI's in its place: first from pip's own sources, which
# may be a mirror or a folder of wheels, and then from PyTorch's index.
.venv/torch-$(TORCH): envs/requirements.txt
	$(PYTHON) -m venv $(if $(shell $(BIN)/python -V 2>&1 | grep -Fx "$$($(PYTHON) -V)"),,--clear) .venv
ifneq ($(filter gpu Darwin,$(TORCH) $(shell uname -s)),)
	$(INSTALL_ALONE) 'torch===$(TORCH_VERSION)'
else
	$(INSTALL_ALONE) 'torch==$(TORCH_VERSION)+$(TORCH_BUILD)' 2> /dev/null \
	|| $(INSTALL_ALONE) 'torch==$(TORCH_VERSION)+$(TORCH_BUILD)' --index-url $(TORCH_INDEX) --retries 1 --timeout 15 \
	|| $(if $(filter any,$(TORCH)),$(TAKE_CUDA),$(GIVE_UP))
endif
	rm -f .venv/torch-*
	touch $@

.venv/installed: .venv/torch-$(TORCH) pyproject.toml
	$(BIN)/pip install --quiet --requirement envs/requirements.txt
	$(BIN)/pip install --quiet --constraint envs/requirements.txt --editable '.[ja,ko,zh,serve,cluster]'
	$(BIN)/python -m compileall -q preorder  # as pip does for all else, or a job may have to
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
	$(BIN)/pytest -m slow --numprocesses 2 --dist loadgroup -rs --durations 15
