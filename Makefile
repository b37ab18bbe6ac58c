PYTHON ?= python3
HOST ?= 127.0.0.1
PORT ?= 8000
BIN := .venv/bin
CATALOGUE := webapp/locale/pt_BR/LC_MESSAGES/django.po

.PHONY: run test install lint messages

run: install
	$(BIN)/triagem serve --host $(HOST) --port $(PORT)

test: install
	@scripts/install-browser
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder $(ARGS)

install: .venv/.installed
	@scripts/install-ocr

.venv/.installed: pyproject.toml requirements.txt $(CATALOGUE)
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	touch $@

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy classifier webapp worker
	$(BIN)/lint-imports

messages: install
	$(BIN)/triagem makemessages --locale pt_BR --no-location --no-obsolete --no-wrap --ignore tests --ignore classifier
