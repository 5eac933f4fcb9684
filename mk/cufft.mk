# The cuFFT worker. It opens cuFFT at run time, so that any release can be put in its place.

$(call backend,cufft,bench/backends/cufft/*.c,CUDA,,always)

# The same on a made-up CUDA, for tests on machines with no GPU.
FAKE_CUDA    := $(BUILD)/tests/fake-cuda
FAKE_DRIVER  := $(FAKE_CUDA)/libcuda.so.1 $(FAKE_CUDA)/libnvidia-ml.so.1
TEST_HELPERS += $(if $(HAVE_CUDA),$(FAKE_CUDA)/cufft $(FAKE_CUDA)/libcufft.so $(FAKE_DRIVER))
UNBUILT      += $(if $(HAVE_CUDA),,tests/fakes/cudart.c tests/fakes/cufft.c)

$(FAKE_CUDA)/cufft: $(call objects,tests/fakes/cudart.c $(wildcard bench/backends/cufft/*.c)) $(CUDA_RUNTIME) $(WORKER) $(CORE)
	$(call link_worker)

$(FAKE_CUDA)/libcufft.so: tests/fakes/cufft.c
	@mkdir -p $(@D)
	@$(COMPILE) -w -shared -fPIC -o $@ $< -lfftw3f -lm

$(FAKE_DRIVER): tests/fakes/driver.c
	@mkdir -p $(@D)
	@$(COMPILE) -w -shared -fPIC -o $@ $<

.PHONY: bench-gpu
bench-gpu: ready
	@rm -rf $(BUILD)/bench-gpu
	@PATH="$(abspath $(BUILD))/bin:$$PATH" tests/bench/gpu measure $(BUILD)/bench-gpu
	@tests/bench/gpu judge $(BUILD)/bench-gpu
