"""f_n as a polynomial with integer coefficients."""


def scaled_taylor_coefficients(n: int) -> list[int]:
    """The coefficients n!/k! of n!·f_n, in ascending order.

    >>> scaled_taylor_coefficients(3)
    [6, 6, 3, 1]
    """
    coefficients = [1]
    for k in range(n, 0, -1):
        coefficients.append(coefficients[-1] * k)
    return coefficients[::-1]
