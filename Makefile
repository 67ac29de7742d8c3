PYTHON ?= python3
CORES ?= all
VENV := .venv
BIN := $(VENV)/bin

.PHONY: setup learn run test lint bench test-install test-slurm pin

setup: $(VENV)/.installed
	@sh envs/system-libraries.sh $(BIN)/python

$(VENV)/.installed: pyproject.toml envs/requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "partwhole needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --requirement envs/requirements.txt
	$(BIN)/python -m pip install --quiet --no-deps --editable .
	@touch $@

# The extra `learn`, for correspondence and DINOv2. PyTorch is large, so `setup` leaves it out.
learn: setup
	$(BIN)/python -m pip install --quiet --constraint envs/requirements.txt --requirement envs/learn.txt

run: setup
	$(BIN)/snakemake --cores $(CORES) $(ARGS)

test: setup
	$(BIN)/pytest $(ARGS)

lint: learn
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: setup
	$(BIN)/python benchmarks/run.py $(ARGS)

# The wheel and a git URL, each installed outside this folder.
test-install: setup
	sh tests/install.sh $(CURDIR)/$(BIN)/python

# Starts a one-node Slurm, so it needs root on a Debian machine that has no Slurm of its own.
test-slurm: setup
	sh tests/slurm.sh $(CURDIR)/$(BIN)

# After a change to the dependencies in pyproject.toml. Needs uv.
pin:
	uv pip compile --quiet --universal --python-version 3.11 --extra dev --extra formats --extra slurm --no-annotate \
		--custom-compile-command "make pin" pyproject.toml --output-file envs/requirements.txt
