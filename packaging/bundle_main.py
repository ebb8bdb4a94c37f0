"""Where the standalone bundle starts."""

import os
import sys

import platformdirs

# Compiled kernels are kept outside the bundle, which may be read-only or signed.
os.environ.setdefault("NUMBA_CACHE_DIR", platformdirs.user_cache_dir("Cresceptron", appauthor=False))

from cresceptron_app.main import main

sys.exit(main())
