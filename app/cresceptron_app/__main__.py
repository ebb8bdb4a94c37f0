"""`python -m cresceptron_app` is the `cresceptron` command."""

import sys

from cresceptron_app.main import main

sys.exit(main())
