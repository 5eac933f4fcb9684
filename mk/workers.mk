# The workers: bench/worker linked with one back end each.

WORKER      := $(call objects,$(filter-out $(CORE_SOURCES),$(wildcard bench/worker/*.c)))
WORKER_LIBS := -lfftw3 -lfftw3l # the reference

objects_in = $(call objects,$(wildcard $(1:%=bench/%/*.c)))

FFTW_BACKEND := $(filter-out %/main.o,$(call objects_in,backends/fftw runtimes/host))
FFTW_LIBS    := -lfftw3f_threads -lfftw3_threads -lfftw3f $(WORKER_LIBS)

# $(call link_worker,LIBRARIES)
define link_worker
@mkdir -p $(@D)
@echo "  LINK  $@"
@$(LINK) -o $@ $(filter-out $(CORE),$^) $(CORE) $(1) $(WORKER_LIBS) $(CORE_LIBS)
endef

PROGRAMS += $(LIBEXEC)/fftw
$(LIBEXEC)/fftw: $(call objects_in,backends/fftw runtimes/host) $(WORKER) $(CORE)
	$(call link_worker,$(FFTW_LIBS))

# cuFFT is opened at run time, so that any release can be put in its place.
PROGRAMS += $(if $(HAVE_CUDA),$(LIBEXEC)/cufft)
UNBUILT  += $(if $(HAVE_CUDA),,$(wildcard bench/runtimes/cuda/*.c bench/backends/cufft/*.c))
CUFFT    := $(call objects_in,backends/cufft runtimes/cuda) $(CUDA_COLLECTOR) $(WORKER) $(CORE)
$(LIBEXEC)/cufft: $(CUFFT)
	$(call link_worker,$(CUDA_LIBS))

$(BUILD)/tests/test_measure: $(FFTW_BACKEND) $(WORKER)
$(BUILD)/tests/test_measure: TEST_LIBS = $(FFTW_LIBS)

# The cuFFT worker on a made-up CUDA, for tests on machines with no GPU.
FAKE_CUDA    := $(BUILD)/tests/fake-cuda
TEST_HELPERS += $(if $(HAVE_CUDA),$(FAKE_CUDA)/cufft $(FAKE_CUDA)/libcufft.so)
UNBUILT      += $(if $(HAVE_CUDA),,tests/fakes/cudart.c tests/fakes/cufft.c)

$(FAKE_CUDA)/cufft: $(call objects,tests/fakes/cudart.c) $(CUFFT)
	$(call link_worker)

$(FAKE_CUDA)/libcufft.so: tests/fakes/cufft.c
	@mkdir -p $(@D)
	@$(COMPILE) -w -shared -fPIC -o $@ $< -lfftw3f

.PHONY: bench-gpu bench-fftw

bench-gpu: ready
	@rm -rf $(BUILD)/bench-gpu
	@PATH="$(abspath $(BUILD))/bin:$$PATH" tests/bench/gpu measure $(BUILD)/bench-gpu
	@tests/bench/gpu judge $(BUILD)/bench-gpu

$(BUILD)/tests/fftw-overhead: $(call objects,tests/bench/fftw_overhead.c) $(FFTW_BACKEND) $(WORKER) $(CORE)
	$(call link_worker,$(FFTW_LIBS))

bench-fftw: $(BUILD)/tests/fftw-overhead
	@$<
