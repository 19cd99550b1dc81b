"""Long arrays as blocks of bits, which compiled kernels write and read."""
