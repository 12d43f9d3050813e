"""How a person reaches the ledger: the command line, scripts, the shell and the GM's screen."""

import gc
import os
import sys


def main() -> None:
    # Most commands live for a tenth of a second and make no cycles, so collecting while importing
    # and tearing the interpreter down afterwards would be most of their own cost.
    gc.disable()
    from inkledger_cli.app import run

    status = run(sys.argv[1:])
    os._exit(status)
