# The workers of `fftlab probe`. Each is left out where its toolkit is missing.
#
#   make SYCL_ROOT=DIR        builds probe-sycl too, with DIR/bin/icpx
#   make test-sycl            tests it, after installing the compiler (3.4 GB) unless SYCL_ROOT names one
#   make bench-probes         holds the probes against their targets, on a GPU
#   make probe-instructions   counts the instructions of each CUDA kernel; needs cuobjdump and nvdisasm

.PHONY: test-sycl bench-probes probe-instructions

PROBE_COMMON := $(call objects,bench/probes/probe.c)

# CUDA. An nvcc may not get on with the host's compiler or C library, and only compiling a kernel shows that.

NVCC_FAULT := $(if $(HAVE_CUDA),$(shell scripts/try-nvcc '$(NVCC)' $(GEN)/nvcc-works))
NVCC_WORKS := $(if $(NVCC_FAULT),,$(HAVE_CUDA))
LEFT_OUT   += $(if $(NVCC_FAULT),'The CUDA probes are left out: $(NVCC_FAULT)')

# Machine code for each family of GPU that the toolkit knows, since a driver older than the toolkit cannot
# compile its PTX; and PTX for the GPUs to come. 8.6 has twice the FP32 rate of 8.0 only with code of its own.
CUDA_FAMILIES = $(filter sm_35 sm_75 sm_86 sm_%0,$(shell $(NVCC) --list-gpu-code 2>/dev/null))
cuda_codes    = $(if $(1),-arch=$(subst sm,compute,$(firstword $(1))) \
                $(addprefix -code=,$(1) $(subst sm,compute,$(firstword $(1)))))

CUDA_PROBES   := $(call objects,$(wildcard bench/probes/cuda/*.c))
PROBE_KERNELS := $(BUILD)/obj/bench/probes/cuda/kernels.o

$(PROBE_KERNELS): bench/probes/cuda/kernels.cu bench/probes/cuda/kernels.h $(GEN)/cuda-toolkit
	@mkdir -p $(@D)
	@echo "  NVCC  $<"
	@$(NVCC) -allow-unsupported-compiler -Wno-deprecated-gpu-targets $(call cuda_codes,$(CUDA_FAMILIES)) \
	    -Xcompiler -fPIC,-fno-exceptions,-fno-threadsafe-statics -I. -O2 -c -o $@ $<

$(LIBEXEC)/probe-cuda: $(CUDA_PROBES) $(PROBE_KERNELS) $(PROBE_COMMON) $(CUDA_COLLECTOR) $(CORE)
	$(call link_worker,$(CUDA_LIBS))

$(BUILD)/tests/test_probe_checks: $(filter-out %/gpu.o %/main.o,$(CUDA_PROBES)) $(PROBE_KERNELS) $(PROBE_COMMON)
$(BUILD)/tests/test_probe_checks: TEST_LIBS = $(CUDA_LIBS)

PROGRAMS += $(if $(NVCC_WORKS),$(LIBEXEC)/probe-cuda)
UNBUILT  += $(if $(NVCC_WORKS),,$(wildcard bench/probes/cuda/*.c) tests/unit/test_probe_checks.c)

probe-instructions: $(PROBE_KERNELS)
	@tests/bench/probe-instructions $<

# OpenCL

BUTTERFLY := $(call objects,$(addprefix bench/probes/opencl/,measure.c butterfly_opencl.c)) $(PROBE_COMMON) \
             $(OPENCL_COLLECTOR)

$(GEN)/butterfly.inc: bench/probes/opencl/butterfly.cl
	@mkdir -p $(@D)
	@$(call c_string,$<) >$@

$(call objects,bench/probes/opencl/butterfly_opencl.c) $(BUILD)/lint/bench/probes/opencl/butterfly_opencl.ok: \
    $(GEN)/butterfly.inc

$(LIBEXEC)/probe-opencl: $(call objects,bench/probes/opencl/main_opencl.c) $(BUTTERFLY) $(CORE)
	$(call link_worker,$(OPENCL_LIBS))

$(BUILD)/tests/test_butterfly: $(BUTTERFLY)
$(BUILD)/tests/test_butterfly: TEST_LIBS = $(OPENCL_LIBS)

PROGRAMS += $(if $(HAVE_OPENCL),$(LIBEXEC)/probe-opencl)
UNBUILT  += $(if $(HAVE_OPENCL),,$(wildcard bench/probes/opencl/*.c) tests/unit/test_butterfly.c)

# SYCL. Each kernel is built when first called, and with OpenCL's own rules for floating point. The worker takes
# its OpenCL loader from SYCL_ROOT, where that has one, and so finds the runtime that was installed there.

SYCL_ROOT ?=
SYCL       = $(SYCL_ROOT)/bin/icpx -fsycl -fsycl-device-code-split=per_kernel -fp-model=precise -O2

$(BUILD)/obj/%.o: %.cpp bench/probes/opencl/butterfly.h
	@mkdir -p $(@D)
	@echo "  SYCL  $<"
	@$(SYCL) -std=c++17 -Wall -Wextra -I. $(call package_cflags,glib-2.0) -c -o $@ $<

$(LIBEXEC)/probe-sycl: $(BUILD)/obj/bench/probes/opencl/butterfly_sycl.o \
                       $(call objects,bench/probes/opencl/main_sycl.c) $(BUTTERFLY) $(CORE)
	@mkdir -p $(@D)
	@$(SYCL) -o $@ $^ -Wl,--as-needed -L$(SYCL_ROOT)/lib -Wl,-rpath,$(abspath $(SYCL_ROOT))/lib $(OPENCL_LIBS) \
	    $(CORE_LIBS)

PROGRAMS += $(if $(SYCL_ROOT),$(LIBEXEC)/probe-sycl)

test-sycl: setup-test
	@root=$(or $(SYCL_ROOT),$$(scripts/fetch-sycl)) && \
	    $(MAKE) --no-print-directory run-tests SYCL_ROOT="$$root" TESTS=tests/sycl/probe.bats

bench-probes: all
	@tests/bench/probes $(FFTLAB)
