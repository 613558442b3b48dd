"""Claims about every order, with their truth.

R is the tail e^x − f_n(x), T is the last term of f_n, and B is Erlang's loss formula.
"""


def R(k="", x="x"):
    return f"(exp({x}) - f(n{k}, {x}))"


def T(k=""):
    return f"(x^(n{k})/(n{k})!)"


def B(k=""):
    return f"({T(k)}/f(n{k}, x))"


POSITIVE = "n >= 1, x > 0"

TRUE = [
    # The polynomial itself
    ("f(n, x) > 0", "even n >= 0"),
    ("f(n, x)*f(n, -x) >= 1", "even n >= 0"),
    ("f(n, x)*f(n, -x) <= 1", "odd n"),
    ("diff(f(n, x), x, 2) > 0", "even n >= 2"),
    ("diff(f(n, x), x) > 0", "odd n"),
    ("diff(f(n, x), x, 3) = f(n - 3, x)", "n >= 3"),
    ("f(n + 1, x) - f(n, x) = x^(n + 1)/(n + 1)!", ""),
    ("diff(exp(-x)*f(n, x), x) = -exp(-x)*x^n/n!", ""),
    ("f(n, x) != 0", "even n"),
    ("f(n, x) != exp(x)", "x != 0"),
    ("f(n, x) <= exp(x)", "odd n"),
    ("f(n + 1, x) < exp(x) < f(n, x)", "even n, x < 0"),
    ("1 + x <= f(n, x) <= exp(x)", "n >= 1, x >= 0"),
    ("f(n, x) >= 1 + x", "even n >= 2"),
    ("f(n, x) >= f(4, x)", "n >= 4, x >= 0"),
    ("f(n, x) + f(n, -x) >= 2", ""),
    ("f(n, x) + f(n, -x) <= 2*cosh(x)", ""),
    ("f(n, x) - f(n, -x) <= 2*sinh(x)", "x >= 0"),
    ("abs(f(n, -x)) <= f(n, x)", "x >= 0"),
    ("f(n, x) < 0", "odd n, x < -n"),
    ("f(n, x) > 0", "x > -1"),
    ("f(n, x) <= 1/(1 - x)", "0 <= x < 1"),
    ("f(n, x) < 3", "0 <= x <= 1"),
    ("f(n + 2, x) <= f(n, x)", "even n, -n - 2 <= x <= 0"),
    # Truncation errors
    ("x^n/n! <= exp(x)", "n >= 0, x >= 0"),
    (f"abs{R()} <= exp(abs(x))*abs(x)^(n + 1)/(n + 1)!", "n >= 0"),
    (f"abs{R('-1')} <= abs(x)^n*(n + 1)/(n!*n)", "n >= 1, abs(x) <= 1"),
    (f"abs{R('-1')} <= 2*abs(x)^n/n!", "n >= 1, abs(x) <= (n + 1)/2"),
    (f"abs{R()} <= abs(x)^(n + 1)/(n + 1)!", "x <= 0"),
    (f"{R()} <= x*exp(x)/n", "n >= 1, x >= 0"),
    (f"{R()} <= {T('+1')}*(n + 2)/(n + 2 - x)", "0 <= x < n + 2"),
    (f"0 < {R()} < 1/(n*n!)", "n >= 1, 0 < x <= 1"),
    (f"abs{R()} <= 3/(n + 1)!", "abs(x) <= 1"),
    (f"abs{R()} < 0.000002", "n >= 12, abs(x) <= 2"),
    ("abs(f(n, x)/exp(x) - 1) < 0.001", "n >= 6, abs(x) <= 1"),
    (f"{R()} <= {T()}*(exp(x) - 1)", "x >= 0"),
    (f"{R()} <= {T('+1')}*(exp(x) - 1)/x", "x > 0"),
    (f"{R()} >= {T('+1')}*(1 + x/(n + 2))", "x >= 0"),
    (f"{R()} <= {T('+1')}*(1 + (exp(x) - 1)/(n + 2))", "x >= 0"),
    ("f(n, -x) - exp(-x) >= x^(n + 1)/n!/(n + 1 + x)", "even n >= 0, x >= 0"),
    (f"(-1)^(n + 1)*{R('', '-x')} > 0", "x > 0"),
    (f"abs{R('', '-x')} <= {R()}", "x >= 0"),
    (f"abs{R('+1')} <= abs{R()}", "abs(x) <= 1"),
    (f"{R('+1')} <= x/(n + 2)*{R()}", "x >= 0"),
    # Poisson tails
    ("0 < exp(-x)*f(n, x) <= 1", "x >= 0"),
    ("1 - exp(-x)*f(n, x) <= x/(n + 1)", "x >= 0"),
    (f"1 - exp(-x)*f(n - 1, x) <= {T()}", "n >= 1, x >= 0"),
    (f"1 - exp(-x)*f(n - 1, x) <= exp(-x)*{T()}/(1 - x/(n + 1))", "n >= 1, 0 <= x < n"),
    (f"exp(-x)*f(n, x) <= exp(-x)*{T()}/(1 - n/x)", "x > n"),
    ("exp(-x)*f(n, x) <= x/(x - n)^2", "x > n"),
    ("1 - exp(-x)*f(n, x) <= x^2/(n*(n + 1))", POSITIVE),
    ("diff(exp(-x)*f(n, x), x, 2) > 0", "x > n"),
    # Turán-type inequalities
    (f"{R('-1')}*{R('+1')} > (n + 1)/(n + 2)*{R()}^2", POSITIVE),
    (f"{R('-1')}*{R('+1')} < {R()}^2", POSITIVE),
    ("f(n - 1, x)*f(n + 1, x) < f(n, x)^2", POSITIVE),
    ("f(n - 1, x)*f(n + 1, x) > n/(n + 1)*f(n, x)^2", POSITIVE),
    (f"{R('-1', '-x')}*{R('+1', '-x')} < (n + 1)/(n + 2)*{R('', '-x')}^2", POSITIVE),
    (f"{R('-1', '-x')}*{R('+1', '-x')} > n/(n + 1)*{R('', '-x')}^2", POSITIVE),
    ("f(n - 2, x)*f(n + 2, x) < f(n, x)^2", "n >= 2, x > 0"),
    ("diff(f(n, x), x, 2)*f(n, x) <= diff(f(n, x), x)^2", "n >= 2, x >= 0"),
    # Erlang's formula
    ("x^n/n!/f(n, x) >= 1 - n/x", "n >= 0, x > 0"),
    (f"{B('-1')} + {B('+1')} > 2*{B()}", POSITIVE),
    (f"{B('+1')} < {B()}", "x > 0"),
    (f"{B('+1')} = x*{B()}/(n + 1 + x*{B()})", "x > 0"),
    (f"{B()} <= x/(n + x)", POSITIVE),
    (f"diff({B()}, x) > 0", POSITIVE),
    (f"diff(x*(1 - {B()}), x) > 0", POSITIVE),
    (f"diff(x*{B()}, x, 2) > 0", POSITIVE),
    (f"x*({B('-1')} - {B()}) < 1", POSITIVE),
    (f"0 < n*{B()}/(n - x*(1 - {B()})) < 1", "n >= 1, 0 < x < n"),
    (f"{B('-1')}*{B('+1')} < {B()}^2", POSITIVE),
    # Powers and factorials
    ("(1 + x/n)^n <= exp(x)", "n >= 1, x >= -n"),
    ("(1 + x/n)^n <= f(n, x)", "n >= 1, x >= 0"),
    ("exp(x) <= (1 - x/n)^(-n)", "n >= 1, x < n"),
    ("0 <= exp(-x) - (1 - x/n)^n <= x^2*exp(-x)/n", "n >= 1, 0 <= x <= n"),
    ("(1 + x)^n >= 1 + n*x", "x >= -1"),
    ("f(n, x) <= (1 + x)^n", "x >= 0"),
    ("2^n <= (n + 1)!", ""),
    ("f(n, x) > 0", "even n >= 1000000"),
    ("f(n, x) >= 1 + x", "n != 0, n != 3, x^2 < 4, x >= 0"),
    ("f(n, x) < 2.7183", "x = 1"),
    (f"diff(x*(1 - {B()}), x) > 0", "n >= 1, x = 2"),
    ("1 - exp(-x)*f(n, x) <= exp(x)/2^(n + 1)", "x >= 0"),
    ("exp(-x)*x^n/n! <= 1/2", "n >= 1, x >= 0"),
]

FALSE = [
    ("f(n, x) > 0", "n >= 0"),
    ("f(n, x) > 1/1000000", "even n >= 2"),
    ("f(n, x)*f(n, -x) > 1", "even n >= 2"),
    ("f(n, x)*f(n, -x) >= 1", "n >= 2"),
    ("f(n, x) != exp(x)", ""),
    ("f(n, x) >= f(4, x)", "n >= 3, x >= 0"),
    ("f(n, x) < 2.71828182845", "0 <= x <= 1"),
    ("f(n, x) > 0", "x >= -1"),
    ("f(n + 2, x) <= f(n, x)", "even n, -n - 2.001 <= x <= 0"),
    ("f(n, x)*x/x > 0", "even n"),
    ("f(n - 1, x) > 0", "x > 0"),
    ("f(n, x)*(n - 40)/(n - 40) > 0", "even n"),
    (f"{R()} <= x*exp(x)/(3*n)", "n >= 1, x >= 0"),
    (f"abs{R()} <= 0.999999*abs(x)^(n + 1)/(n + 1)!", "x <= 0"),
    (f"{R()} <= {T('+1')}*(n + 2.001)/(n + 2.001 - x)", "0 <= x < n + 2"),
    (f"abs{R()} < 0.0000015", "n >= 12, abs(x) <= 2"),
    ("f(n, -x) - exp(-x) >= x^(n + 1)/n!/(n + 1 + 0.999*x)", "even n >= 0, x >= 0"),
    (f"{R('-1')}*{R('+1')} > (n + 2)/(n + 3)*{R()}^2", POSITIVE),
    (f"{R('-1')}*{R('+1')} > (n + 1.000001)/(n + 2)*{R()}^2", POSITIVE),
    (f"{R('-1')}*{R('+1')} < 0.9999*{R()}^2", POSITIVE),
    ("f(n - 1, x)*f(n + 1, x) > (n + 0.0001)/(n + 1)*f(n, x)^2", POSITIVE),
    ("x^n/n!/f(n, x) >= 1 - 0.9999*n/x", POSITIVE),
    (f"{B('-1')} + {B('+1')} > 2.0001*{B()}", POSITIVE),
    (f"{B()} < x/(n + x)", POSITIVE),
    ("(1 + x/n)^n <= exp(x)", "n >= 1"),
    ("x^n/n! < 1000000", "0 <= x <= 17"),
]
