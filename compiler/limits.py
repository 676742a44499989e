"""How much a rule file may ask of the compiler."""

MAX_BLOCK_DEPTH = 12
MAX_EXPRESSION_DEPTH = 50
MAX_DIGITS = 30
MAX_DICE = 100
MAX_LINE_LENGTH = 100_000
MAX_SYNTAX_ERRORS = 100  # In one file. Beyond that, it is hardly a rule file.
