"""The default learner: several quick experts, whose forecasts an online mixer combines.

A receiver must repeat every step to the bit. So nothing here calls BLAS or the system's
logarithm, whose rounding depends on the processor.
"""
