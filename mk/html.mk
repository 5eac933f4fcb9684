# The chart library of the HTML report is copied from the system. CHART_JS=FILE names another copy.

.PHONY: setup-html setup-browser bench-html

CHART_JS   ?= /usr/share/javascript/chart.js/chart.min.js
HAVE_CHART  = $(shell grep -qs 'Chart\.js v[3-9]' '$(CHART_JS)' && echo yes)
PROGRAMS   += $(SHARE)/chart.min.js
LEFT_OUT   += $(if $(HAVE_CHART),,'Chart.js 3 or later was not found: HTML reports are left out. CHART_JS=FILE names a copy.')

$(SHARE)/chart.min.js: FORCE
	@$(if $(HAVE_CHART),sed '/^\/\/. sourceMappingURL=/d' '$(CHART_JS)' | $(update),rm -f $@)

# Nothing else needs the library, so other jobs go on where it cannot be installed.
TRY_HTML = $(if $(HAVE_CHART),true,$(SETUP) html || echo 'Going on: only an HTML report needs it.' >&2)

setup-html:
	@$(SETUP) build html
setup-browser:
	@$(SETUP) build html browser

bench-html: setup-bench setup-browser
	@$(MAKE) $(QUIETLY) all $(MADE_UP_RUN)
	@BUILD='$(abspath $(BUILD))' tests/bench/html
