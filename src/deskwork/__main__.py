import sys

from deskwork.cli import main

sys.exit(main())
