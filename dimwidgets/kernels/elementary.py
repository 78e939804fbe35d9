"""Single-precision exp and log as polynomials.

A call to the C library's versions stops a loop from vectorising; these are plain arithmetic.
"""

import numpy as np

from dimwidgets.kernels.jit import inlined

f32 = np.float32


@inlined
def exp32(x: np.float32) -> np.float32:
    """exp(x) for x < 88, to a relative 1e-5 (1e-6 for |x| < 8); exactly 0 below -80."""
    # exp(x) = 2^k exp(r) with whole k and |r| <= ln(2)/2, where a short Taylor series is enough.
    power = max(x, f32(-80)) * f32(1.4426950408889634)
    k = np.floor(power + f32(0.5))
    r = (power - k) * f32(0.6931471805599453)
    tail = f32(1 / 6) + r * (f32(1 / 24) + r * (f32(1 / 120) + r * f32(1 / 720)))
    series = f32(1) + r * (f32(1) + r * (f32(1 / 2) + r * tail))
    two_to_k = np.int32((np.int32(k) + 127) << 23).view(np.float32)
    return f32(series * two_to_k) if x > f32(-80) else f32(0)


@inlined
def log32(x: np.float32) -> np.float32:
    """log(x) for a positive, normal x, to 1e-6 of the larger of 1 and the result."""
    # x = 2^k m with m near 1, and log(m) = 2 atanh(s) for s = (m - 1) / (m + 1).
    bits = f32(x).view(np.int32)
    k = np.int32(np.int32(bits - 0x3F3504F3) >> 23)  # the constant is sqrt(1/2)
    m = np.int32(bits - (k << 23)).view(np.float32)
    s = (m - f32(1)) / (m + f32(1))
    atanh = s * (f32(1) + s * s * (f32(1 / 3) + s * s * (f32(1 / 5) + s * s * f32(1 / 7))))
    return f32(f32(k) * f32(0.6931471805599453) + f32(2) * atanh)
