# Finds the optional dependencies. Each HAVE_ variable is empty where its dependency is missing.

# The CUDA Toolkit: CUDA_HOME if it is set, else beside nvcc, else a usual place. CUDA_HOME=none leaves it out.
CUDA_PLACES := $(or $(CUDA_HOME),$(CUDA_PATH) $(patsubst %/bin/nvcc,%,$(realpath $(shell command -v nvcc))) \
               /usr/local/cuda /opt/cuda $(shell ls -dvr /usr/local/cuda-1[123]* 2>/dev/null) /usr)
CUDA_ROOT   := $(patsubst %/include/cufft.h,%,$(firstword $(wildcard $(CUDA_PLACES:%=%/include/cufft.h))))
CUDA_LIB    := $(if $(CUDA_ROOT),$(patsubst %/libcudart.so,%,$(firstword \
               $(wildcard $(addprefix $(CUDA_ROOT)/,lib64/libcudart.so lib/libcudart.so lib/*/libcudart.so)))))
HAVE_CUDA   := $(if $(CUDA_LIB),yes)
NVCC        := $(if $(HAVE_CUDA),$(wildcard $(CUDA_ROOT)/bin/nvcc))
CUDA_LIBS   := -L$(CUDA_LIB) -Wl,-rpath,$(CUDA_LIB) -lcudart

INCLUDES += $(if $(HAVE_CUDA),$(addprefix -isystem ,$(filter-out /usr/include,$(CUDA_ROOT)/include)))

CUDA_COLLECTOR := $(call objects,$(wildcard collectors/cuda/*.c))
UNBUILT        += $(if $(HAVE_CUDA),,$(wildcard collectors/cuda/*.c))

have_header = $(shell $(CC) -E -include $(1) -DCL_TARGET_OPENCL_VERSION=120 -x c /dev/null >/dev/null 2>&1 && echo yes)

HAVE_OPENCL := $(call have_header,CL/cl.h)
INCLUDES    += -DCL_TARGET_OPENCL_VERSION=120
OPENCL_LIBS := -lOpenCL

OPENCL_COLLECTOR := $(call objects,$(wildcard collectors/opencl/*.c))
UNBUILT          += $(if $(HAVE_OPENCL),,$(wildcard collectors/opencl/*.c))
