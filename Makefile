PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: demo test docs bench

# A recording is never overwritten, so each run gets a folder of its own.
demo: .venv/has-gym
	$(BIN)/pagi study --seed 0 --out "$$($(BIN)/python -c "import time; print(time.strftime('demo/%Y%m%d-%H%M%S'))")"

test: .venv/has-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest --numprocesses 3 --dist loadfile

docs: .venv/has-docs
	NO_MKDOCS_2_WARNING=1 $(BIN)/python -m mkdocs build
	@echo "Open site/index.html"

bench: .venv/has-bench
	$(BIN)/python -m benchmarks

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

# Installs the project with one extra, again whenever its dependencies change.
.venv/has-%: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --no-compile --editable ".[$*]"
	touch $@
