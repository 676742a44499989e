"""`python -m hexrules`. The command line lies in the layer above, so it is run by name and not imported."""

import runpy

runpy.run_module("hexrules.tools.cli", run_name="__main__")
