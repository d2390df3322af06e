"""One module for each command, with a function `command` whose docstring is its help."""
