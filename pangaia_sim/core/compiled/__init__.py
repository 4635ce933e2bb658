"""All that touches the internals of numba or LLVM: the compiler, its cache, and intrinsics."""
