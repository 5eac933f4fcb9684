#include "bench/backends/mkl/mkl.h"

int main(int argc, char **argv)
{
    return worker_main(&mkl_backend, argc, argv);
}
