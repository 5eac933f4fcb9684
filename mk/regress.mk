# make baseline [SUITE=regression] [DB=fftlab.db] [LABEL=text] [RUNS=5]
# make check [SUITE=as the baseline] [DB=fftlab.db] [LABEL=text] [RUNS=3] [PDF=report.pdf] [THRESHOLD=2]
# make bench-compare [SAMPLES='FILE...'] [COUNT=2000]
# make bench-fleet [SAMPLES=FILE] [COUNT=2000]
# make bench-false-alarms [COUNT=40]

.PHONY: baseline check bench-fleet bench-compare bench-false-alarms

# Not every shell expands the tilde of NAME=~/file.
ROUTINE = at_home() { case $$1 in '~/'*) printf %s "$$HOME$${1\#?}" ;; *) printf %s "$$1" ;; esac; }; \
          $(FFTLAB) $@ $${DB:+--db "$$(at_home "$$DB")"} $${LABEL:+--label "$$LABEL"} $${RUNS:+--runs "$$RUNS"}
ROUTINE_SUITE = $${SUITE:+-- "$$(at_home "$$SUITE")"}

baseline: ready
	@$(ROUTINE) $(ROUTINE_SUITE)

check: ready
	@$(ROUTINE) $${PDF:+--pdf "$$(at_home "$$PDF")"} $${THRESHOLD:+--threshold "$$THRESHOLD"} $(ROUTINE_SUITE)

SIMULATION := $(BUILD)/obj/tests/support/simulation.o

$(BUILD)/tests/test_compare $(BUILD)/tests/test_gate $(BUILD)/tests/test_history $(BUILD)/tests/test_fleet: $(SIMULATION)

$(BUILD)/tests/compare-rates: $(BUILD)/obj/tests/bench/compare_rates.o $(BUILD)/obj/tests/bench/replay.o \
                              $(SIMULATION) $(CORE)
	@mkdir -p $(@D)
	@$(LINK) -o $@ $^ $(CORE_LIBS)

bench-compare: $(FFTLAB) $(BUILD)/tests/compare-rates
	@tests/bench/compare $^ "$$SAMPLES" "$$COUNT"

bench-false-alarms: all
	@tests/bench/false-alarms $(FFTLAB) "$$COUNT"

$(BUILD)/tests/fleet-rates: $(BUILD)/obj/tests/bench/fleet_rates.o $(SIMULATION) $(CORE)
	@mkdir -p $(@D)
	@$(LINK) -o $@ $^ $(CORE_LIBS)

bench-fleet: setup-bench $(FFTLAB) $(BUILD)/tests/fleet-rates
	@BUILD='$(abspath $(BUILD))' tests/bench/fleet "$$SAMPLES" "$$COUNT"
