"""Cubic splines through rows of values."""

import numpy as np

from cresceptron._support.arrays import Array


def spline(knots: Array, values: Array, closed: bool, angles: Array, akima: bool = True) -> Array:
    """The (angles, ...) values at `angles`, from the (knots, ...) values at the rising `knots`.

    Round a circle the spline is periodic. Along an arc, `akima` asks for the modified Akima spline, whose
    slopes follow the calmer side, so that a shadow that starts at one knot does not ripple to the rest.
    """
    # Imported here because it takes 0.2 s, which a project without turntables should not pay.
    from scipy.interpolate import Akima1DInterpolator, CubicSpline

    if len(knots) == 1:
        return values.repeat(len(angles), 0)
    if closed:
        around = CubicSpline(np.r_[knots, knots[0] + 360], np.r_[values, values[:1]], bc_type="periodic")
        return np.asarray(around(angles))
    if akima and len(knots) > 2:
        along = Akima1DInterpolator(knots, values, method="makima")
    else:
        along = CubicSpline(knots, values)
    return np.asarray(along(np.clip(angles, knots[0], knots[-1])))
