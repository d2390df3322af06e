"""The measurements behind `scripts/bench`: one module for each topic, with a function `run`."""
