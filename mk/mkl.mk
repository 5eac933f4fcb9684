# The MKL worker. It finds MKL at run time, and so is always built.

$(call backend,mkl,bench/backends/mkl/*.c,HOST,,always)
