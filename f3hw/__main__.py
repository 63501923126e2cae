import sys

from f3hw.cli import main

sys.exit(main())
