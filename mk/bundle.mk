# make bundle: a folder that runs from anywhere on a node that has only the driver and CUDA's libraries.

.PHONY: bundle run-bundle

BUNDLE := $(BUILD)/bundle

# What leaves the build folder: the programs and their data, without the tests' helpers.
SHIPPED = $(filter $(BUILD)/bin/% $(BUILD)/libexec/% $(BUILD)/share/%,$(PROGRAMS))

bundle:
	@$(SETUP) build bundle
	@$(TRY_HTML)
	@$(MAKE) $(QUIETLY) left-out run-bundle

run-bundle: all
	@rm -rf $(BUNDLE)
	@scripts/stage $(BUILD) $(BUNDLE) $(SHIPPED) >/dev/null
	@scripts/carry-libraries $(BUNDLE)
	@echo "The bundle is $(BUNDLE) ($$(du -sh $(BUNDLE) | cut -f 1)). Copy it to the node and run bin/fftlab in it."
