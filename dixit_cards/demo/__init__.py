"""The example sets, and the tour that shows them."""
