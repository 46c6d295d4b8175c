import os

# Tests run in several processes already, and BLAS threads would only fight them for the cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
