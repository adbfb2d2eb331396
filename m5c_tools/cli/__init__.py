"""The five executables."""

import gc
import os

# Set before numpy loads: idle BLAS threads burn CPU time, and --threads is the only source of more.
for _variable in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS"):
    os.environ[_variable] = "1"

# Imports make many objects and no garbage. The command turns the collector on again.
gc.disable()
