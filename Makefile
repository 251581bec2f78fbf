PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready

.PHONY: run test lint bench kills screenshots wheel-check lowest-check windows-check bundle qt

run: $(READY)
	@$(BIN)/python -m starnav.ui.core.system_libraries
	$(BIN)/starnav $(MAP)

test: qt
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: qt
	$(BIN)/python -m tests.bench $(ROWS)

kills: $(READY)
	$(BIN)/python -m tests.faults.kills

screenshots: qt
	$(BIN)/python -m tests.screenshots

wheel-check: qt
	bash packaging/check-install.sh

lowest-check: qt
	bash packaging/check-lowest.sh

windows-check: $(READY)
	bash packaging/check-windows.sh $(TESTS)

bundle: $(READY)
	@$(BIN)/python -m starnav.ui.core.system_libraries
	$(BIN)/python -m pip install --quiet pyinstaller
	$(BIN)/pyinstaller --noconfirm --log-level WARN packaging/starnav.spec

qt: $(READY)
	@$(BIN)/python -m starnav.ui.core.system_libraries --headless

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@
