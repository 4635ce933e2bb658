"""The network of the `net` agent: its layers, its file, and the shipped weights."""
