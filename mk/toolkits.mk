# Finds the optional dependencies. Each HAVE_ variable is empty where its dependency is missing, and LEFT_OUT
# has a quoted sentence for what that costs.

# The CUDA Toolkit: CUDA_HOME if it is set, else beside nvcc, else a usual place. CUDA_HOME=none leaves it out.
CUDA_PLACES := $(or $(CUDA_HOME),$(CUDA_PATH) $(patsubst %/bin/nvcc,%,$(realpath $(shell command -v nvcc))) \
               /usr/local/cuda /opt/cuda $(shell ls -dvr /usr/local/cuda-1[123]* 2>/dev/null) /usr)
CUDA_MARKS  := $(foreach place,$(CUDA_PLACES),$(place)/include/cufft.h $(place)/targets/*/include/cufft.h)
CUDA_ROOT   := $(patsubst %/include/cufft.h,%,$(firstword $(wildcard $(CUDA_MARKS))))
CUDA_LIB    := $(if $(CUDA_ROOT),$(patsubst %/libcudart.so,%,$(firstword \
               $(wildcard $(addprefix $(CUDA_ROOT)/,lib64/libcudart.so lib/libcudart.so lib/*/libcudart.so)))))
CUDA_NUMBER := $(if $(CUDA_LIB),$(shell awk '$$2 == "CUDART_VERSION" { print int($$3 / 1000) "." $$3 % 1000 / 10; exit }' \
               $(CUDA_ROOT)/include/cuda_runtime_api.h))
CUDA_OLD    := $(filter $(addsuffix .%,1 2 3 4 5 6 7 8 9 10),$(CUDA_NUMBER))
HAVE_CUDA   := $(if $(CUDA_OLD),,$(if $(CUDA_LIB),yes))
NVCC        := $(if $(HAVE_CUDA),$(realpath $(CUDA_ROOT)/bin/nvcc))
CUDA_LIBS   := -L$(CUDA_LIB) -Wl,-rpath,$(CUDA_LIB) -lcudart

INCLUDES += $(if $(HAVE_CUDA),$(addprefix -isystem ,$(filter-out /usr/include,$(CUDA_ROOT)/include)))

ifneq ($(CUDA_OLD),)
LEFT_OUT += 'CUDA $(CUDA_NUMBER) in $(CUDA_ROOT) is too old: cuFFT is left out. CUDA_HOME=DIR names one of CUDA 11 to 13.'
else ifeq ($(HAVE_CUDA),)
LEFT_OUT += 'No CUDA Toolkit was found: cuFFT is left out. CUDA_HOME=DIR names one.'
endif

# Structures differ between toolkits under one name, so nothing that was compiled for another may stay.
$(GEN)/cuda-toolkit: FORCE
	@echo '$(CUDA_ROOT) $(CUDA_NUMBER)' | $(update)
$(call objects,$(wildcard collectors/cuda/*.c bench/*/cuda/*.c bench/backends/cufft/*.c bench/backends/*/cuda.c \
    tests/fakes/cudart.c)): $(GEN)/cuda-toolkit

CUDA_COLLECTOR := $(call objects,$(wildcard collectors/cuda/*.c))
UNBUILT        += $(if $(HAVE_CUDA),,$(wildcard collectors/cuda/*.c))

have_header = $(shell $(CC) -E -include $(1) -DCL_TARGET_OPENCL_VERSION=120 -x c /dev/null >/dev/null 2>&1 && echo yes)

HAVE_OPENCL := $(call have_header,CL/cl.h)
INCLUDES    += -DCL_TARGET_OPENCL_VERSION=120
OPENCL_LIBS := -lOpenCL

OPENCL_COLLECTOR := $(call objects,$(wildcard collectors/opencl/*.c))
UNBUILT          += $(if $(HAVE_OPENCL),,$(wildcard collectors/opencl/*.c))
