# The report's test helper and its benchmark.

MADE_UP_RUN  := $(BUILD)/tests/made-up-run
TEST_HELPERS += $(MADE_UP_RUN)

$(MADE_UP_RUN): $(call objects,tests/support/made_up_run.c) $(CORE)
	@mkdir -p $(@D)
	@$(LINK) -o $@ $^ $(CORE_LIBS)

.PHONY: bench-report
bench-report: setup-bench all $(MADE_UP_RUN) $(BUILD)/tests/fill-archive
	@BUILD='$(abspath $(BUILD))' tests/bench/report
