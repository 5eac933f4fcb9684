# The VkFFT workers, each where VkFFT and its interface are installed.

# Listing the header's dependencies finds it without compiling its 30,000 lines.
HAVE_VKFFT        := $(shell $(CC) $(CPPFLAGS) -M -include vkFFT.h -DVKFFT_BACKEND=-1 -x c /dev/null >/dev/null 2>&1 && echo yes)
HAVE_VKFFT_OPENCL := $(and $(HAVE_VKFFT),$(HAVE_OPENCL))
HAVE_VKFFT_CUDA   := $(and $(HAVE_VKFFT),$(HAVE_CUDA),$(wildcard $(CUDA_LIB)/libnvrtc.so),$(wildcard $(CUDA_ROOT)/include/nvrtc.h))

PROGRAMS += $(if $(HAVE_VKFFT_OPENCL),$(LIBEXEC)/vkfft-opencl) $(if $(HAVE_VKFFT_CUDA),$(LIBEXEC)/vkfft-cuda)
UNBUILT  += $(if $(HAVE_OPENCL),,$(wildcard bench/runtimes/opencl/*.c)) \
            $(if $(HAVE_VKFFT_OPENCL),,bench/backends/vkfft/opencl.c) $(if $(HAVE_VKFFT_CUDA),,bench/backends/vkfft/cuda.c)

VKFFT_OPENCL := $(call objects,bench/backends/vkfft/opencl.c)
VKFFT_CUDA   := $(call objects,bench/backends/vkfft/cuda.c)

# VkFFT's host code only writes kernels and queues them, and is slow to optimise.
$(VKFFT_OPENCL) $(VKFFT_CUDA): private COMPILE += -O0 -fno-sanitize=all

VKFFT_SHARED := $(call objects,$(filter-out $(CORE_SOURCES),$(wildcard bench/worker/*.c))) $(CORE)

$(LIBEXEC)/vkfft-opencl: $(VKFFT_OPENCL) $(call objects,$(wildcard bench/runtimes/opencl/*.c) collectors/cuda/nvml.c) \
                         $(OPENCL_COLLECTOR) $(VKFFT_SHARED)
	$(call link_worker,$(OPENCL_LIBS))

$(LIBEXEC)/vkfft-cuda: $(VKFFT_CUDA) $(call objects,$(wildcard bench/runtimes/cuda/*.c)) $(CUDA_COLLECTOR) $(VKFFT_SHARED)
	$(call link_worker,$(CUDA_LIBS) -lnvrtc)
