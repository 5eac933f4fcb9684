# make fuzz [FUZZ_SECONDS=300] [FUZZERS='import spectrum']
# Each tests/fuzz/NAME.c runs for that long, starting from the files in tests/fixtures/NAME.

.PHONY: fuzz run-fuzz

FUZZ_SECONDS ?= 300
FUZZERS      ?= $(basename $(notdir $(wildcard tests/fuzz/*.c)))

# libFuzzer is clang's, so the readers are built again in a folder of their own.
fuzz:
	@$(SETUP) build fuzz
	@$(MAKE) --no-print-directory run-fuzz BUILD=$(BUILD)/fuzz CC=clang SANITIZE=1 CFLAGS='-O1 -g -fsanitize=fuzzer-no-link'

$(BUILD)/fuzz-%: $(BUILD)/obj/tests/fuzz/%.o $(CORE)
	@$(LINK) -fsanitize=fuzzer -o $@ $^ $(CORE_LIBS)

run-fuzz: $(FUZZERS:%=run-fuzz-%)

run-fuzz-%: $(BUILD)/fuzz-%
	@mkdir -p $(BUILD)/corpus/$*
	G_DEBUG=fatal-warnings G_SLICE=always-malloc $< -max_total_time=$(FUZZ_SECONDS) -timeout=20 -max_len=8192 \
	    -artifact_prefix=$(BUILD)/ $(BUILD)/corpus/$* $(wildcard tests/fixtures/$*)
