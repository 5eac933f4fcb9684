# make test [SANITIZE=1] [TESTS='tests/cli/run.bats tests/unit/test_problem.c']
# make lint [FILES='db/archive.c tests/run']

.PHONY: test run-tests lint run-lint lint-format lint-imports lint-shell lint-scripts format

TESTS        ?= $(filter-out $(UNBUILT),$(sort $(wildcard tests/unit/test_*.c)) $(sort $(wildcard tests/cli/*.bats)))
TEST_PROGRAMS = $(TESTS:tests/unit/%.c=$(BUILD)/tests/%)

# A test that needs more adds objects as prerequisites, and libraries to its own TEST_LIBS.
$(BUILD)/tests/test_%: $(BUILD)/obj/tests/unit/test_%.o $(CORE)
	@mkdir -p $(@D)
	@$(LINK) -o $@ $(filter %.o,$^) $(filter-out $(CORE) %.o,$^) $(CORE) $(TEST_LIBS) $(CORE_LIBS)

$(BUILD)/obj/tests/%.o: WARNINGS := -Wall

# A second make sees the packages that the set-up has just installed.
test lint: %: setup-%
	@$(MAKE) --no-print-directory run-$(@:test=tests)

run-tests: $(PROGRAMS) $(TEST_HELPERS) $(filter-out %.bats,$(TEST_PROGRAMS))
	@BUILD='$(abspath $(BUILD))' tests/run $(TEST_PROGRAMS)

FILES       ?= $(shell find base bench cli collectors configs db reports scripts tests .ci -type f 2>/dev/null)
C_FILES      = $(filter %.c %.h %.cu %.cpp %.cl,$(FILES))
FORMATTED    = $(C_FILES) $(filter %.js,$(FILES))
SHELL_FILES  = $(shell awk 'FNR == 1 { if (/^.!.*(sh|bats)$$/ || FILENAME ~ /\.bash$$/) print FILENAME; nextfile }' \
               /dev/null $(FILES))
LINT_STAMPS  = $(patsubst %.c,$(BUILD)/lint/%.ok,$(filter-out $(UNBUILT),$(filter %.c,$(FILES))))

run-lint: lint-format lint-imports lint-shell lint-scripts $(LINT_STAMPS)

lint-format:
	@$(if $(strip $(FORMATTED)),clang-format --dry-run --Werror $(FORMATTED))

lint-imports:
	@scripts/check-imports $(C_FILES)

lint-shell:
	@$(if $(SHELL_FILES),shellcheck -x $(SHELL_FILES))

lint-scripts:
	@$(if $(filter reports/%.js,$(FILES)),tsc --project reports/templates/html/jsconfig.json)

# The type check, which tests are spared, and then clang-tidy.
$(BUILD)/lint/%.ok: %.c .clang-tidy | $(GENERATED)
	@mkdir -p $(@D)
	@echo "  LINT  $<"
	@$(COMPILE) $(if $(filter tests/%,$<),-w,-Werror) -fsyntax-only -MMD -MP -MT $@ -MF $(@:.ok=.d) $<
	@clang-tidy --quiet --header-filter='^\./' $< -- -std=c11 $(INCLUDES) $(CPPFLAGS) >$@.log 2>&1 || { cat $@.log; false; }
	@touch $@

format:
	clang-format -i $(FORMATTED)

-include $(shell find $(BUILD)/lint -name '*.d' 2>/dev/null)
