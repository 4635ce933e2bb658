"""The decorators that a game of your own compiles its rules with."""

from pangaia_sim.core.compiled.jit import Entry, entry, inline_kernel, kernel

__all__ = ["Entry", "entry", "inline_kernel", "kernel"]
