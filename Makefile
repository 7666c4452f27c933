# Each target builds what it needs in $(VENV). ARGS goes to its command: make run ARGS="--seed 3"

VENV ?= .venv
TREE ?= radio

# pybullet has wheels up to Python 3.11. On a later one pip compiles it, which takes minutes.
PYTHON ?= $(shell for python in python3.11 python3 python3.12 python3.13 python3.14 python; do \
	$$python -c 'import sys, ensurepip; sys.exit(sys.version_info < (3, 11))' 2>/dev/null \
	&& echo $$python && break; done)

BIN = $(VENV)/bin
INSTALL = $(BIN)/python -m pip install --disable-pip-version-check --editable

.PHONY: run test lint bench models clean

run: $(VENV)/.run
	$(BIN)/searchtrack run $(TREE) $(ARGS)

test: $(VENV)/.test
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 $(ARGS)

lint: $(VENV)/.test
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

bench: $(VENV)/.bench
	$(BIN)/python -m benchmarks $(ARGS)

# The bundled models, and the paper's figures that are drawn from them. The radio has a seed with
# which its green piece wins a near tie, as in the paper: see docs/paper.md.
OBJECTS = $(filter-out target radio,$(basename $(notdir $(wildcard sim/assets/objects/*.urdf))))

models: $(VENV)/.run
	$(BIN)/searchtrack learn schemas --out models/bundled
	$(BIN)/searchtrack learn object $(OBJECTS) --out models/bundled
	$(BIN)/searchtrack learn object radio --seed 2 --out models/bundled
	$(BIN)/searchtrack reproduce --out docs/images

clean:
	rm -rf .venv build dist .*_cache .hypothesis

$(VENV)/pyvenv.cfg:
	$(or $(PYTHON),$(error No Python 3.11 or later with venv was found; give one as PYTHON=PATH)) \
		-m venv $(VENV)

$(VENV)/.run: pyproject.toml | $(VENV)/pyvenv.cfg
	$(INSTALL) .
	@touch $@

$(VENV)/.test: pyproject.toml | $(VENV)/pyvenv.cfg
	$(INSTALL) '.[view,cluster,dev]'
	@touch $@ $(VENV)/.run

$(VENV)/.bench: pyproject.toml | $(VENV)/pyvenv.cfg
	$(INSTALL) '.[view,bench]'
	@touch $@ $(VENV)/.run
