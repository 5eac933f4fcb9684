#pragma once

#include "bench/worker/runtime.h"

/* The CPU that the worker itself runs on. */
extern const Runtime host_runtime;
