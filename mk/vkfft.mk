# The VkFFT workers, each where VkFFT and its interface are installed.

# Listing the header's dependencies finds it without compiling its 30,000 lines.
HAVE_VKFFT := $(shell $(CC) $(CPPFLAGS) -M -include vkFFT.h -DVKFFT_BACKEND=-1 -x c /dev/null >/dev/null 2>&1 && echo yes)
HAVE_NVRTC := $(and $(wildcard $(CUDA_LIB)/libnvrtc.so),$(wildcard $(CUDA_ROOT)/include/nvrtc.h))

$(call backend,vkfft-opencl,bench/backends/vkfft/opencl.c bench/backends/vkfft/grid.c,OPENCL,,$(HAVE_VKFFT))
$(call backend,vkfft-cuda,bench/backends/vkfft/cuda.c bench/backends/vkfft/grid.c,CUDA,-lnvrtc,$(and $(HAVE_VKFFT),$(HAVE_NVRTC)))

# VkFFT's host code only writes kernels and queues them, and is slow to optimise.
$(BUILD)/obj/bench/backends/vkfft/%.o: private COMPILE += -O0 -fno-sanitize=all
