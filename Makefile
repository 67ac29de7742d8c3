PYTHON ?= python3
CORES ?= all
LOWEST_EXTRAS ?= formats,learn,open3d,test
VENV := .venv
BIN := $(VENV)/bin
WORKFLOW := Snakefile workflow/rules

# Snakemake cannot start without a cache folder, and a cluster's home folder may be read-only.
ifneq ($(shell test -w "$$HOME" && echo writable),writable)
export XDG_CACHE_HOME ?= $(CURDIR)/$(VENV)/cache
endif

.PHONY: setup learn run test test-slow test-all test-lowest lint bench test-install test-slurm pin

setup: $(VENV)/.installed
	@sh envs/system-libraries.sh $(BIN)/python

$(VENV)/.installed: pyproject.toml envs/requirements.txt envs/open3d.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "partwhole needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --requirement envs/requirements.txt
	$(BIN)/python -m pip install --quiet --no-deps --editable .
	$(BIN)/python -m pip install --quiet --only-binary :all: --requirement envs/open3d.txt \
		|| echo "Going on without Open3D, which has no wheel below glibc 2.35. Only the method ransac needs it."
	@touch $@

# The extra `learn`, for correspondence and DINOv2. PyTorch is large, so `setup` leaves it out.
learn: setup
	$(BIN)/python -m pip install --quiet --constraint envs/requirements.txt --requirement envs/learn.txt

run: setup
	$(BIN)/snakemake --cores $(CORES) $(ARGS)

test: setup
	$(BIN)/pytest -m "not slow" $(ARGS)

test-slow: setup
	$(BIN)/pytest -m slow $(ARGS)

test-all: setup
	$(BIN)/pytest $(ARGS)

# Every test, with each dependency at the lowest version that pyproject.toml allows. Needs uv.
test-lowest:
	uv venv --quiet --clear --python $(PYTHON) build/lowest
	uv pip install --quiet --python build/lowest --resolution lowest-direct --editable '.[$(LOWEST_EXTRAS)]'
	build/lowest/bin/pytest $(ARGS)

lint: learn
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/snakefmt --check $(WORKFLOW)
	$(BIN)/snakemake --lint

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
	uv pip compile --quiet --universal --python-version 3.11 --extra open3d --no-annotate \
		--constraint envs/requirements.txt --custom-compile-command "make pin" pyproject.toml --output-file envs/open3d.txt
