PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
VENDOR := planners/report/web/vendor

.PHONY: demo test lint bench papers trust install picture three

demo: install
	$(BIN)/mannequin demo --out out/demo
	$(BIN)/mannequin view out/demo --gif out/demo/motion.gif

# The workers fill the cores, so BLAS's own threads would only spin.
test: install
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# JuPedSim is the crowds' peer. Its viewer's dependencies, Qt and VTK, weigh 1.2 GB and are left out.
bench: install
	$(BIN)/python -m pip install --quiet --no-deps jupedsim==1.4.2 deprecated==1.2.18 wrapt==1.17.3
	$(BIN)/pytest experiments/benchmarks --benchmark-columns=median,min,max,rounds

papers: install
	$(BIN)/python -m experiments.papers --out out/papers

trust: install
	$(BIN)/python -m experiments.trust --out out/trust

# Needs Chromium.
picture: install
	$(BIN)/python -m experiments.picture docs/report.png

install: $(READY)
	$(BIN)/mannequin compile

$(READY): requirements.lock pyproject.toml
	@$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11) and 'Python 3.11 or later is needed: make PYTHON=python3.11')"
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement requirements.lock
	$(BIN)/python -m pip install --quiet --no-deps --editable .
	@# Without this, a folder named worlds beside a user's script would hide the editable package.
	@echo ../../../.. > "$$($(BIN)/python -c "import sysconfig; print(sysconfig.get_path('purelib'))")/checkout.pth"
	touch $@

# Bundles the three.js that the package ships. Needs npm; only a change of version calls for it.
three:
	npm install --silent --prefix build/three --no-save --no-package-lock three@0.188.0 esbuild@0.28.2
	cd build/three && npx esbuild --bundle --minify --global-name=THREE \
		< ../../$(VENDOR)/three.entry.js > ../../$(VENDOR)/three.min.js
	cp build/three/node_modules/three/LICENSE $(VENDOR)/three.LICENSE
