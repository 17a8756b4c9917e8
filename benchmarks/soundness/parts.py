"""Building blocks whose order is known by construction. " ; " separates spellings of one block."""

from fractions import Fraction as F

# Positive formulas, with the exponents of t, log t and log log t in their growth.
GROWING = {
    "t ; exp(log(t)) ; sqrt(t^2) ; gamma(t + 1)/gamma(t)": (1, 0, 0),
    "t + 1000 ; (t^2 - 10^6 + 2000*t + 2*10^6)/(t + 1000)": (1, 0, 0),
    "ceil(t/7) ; -floor(-t/7) ; (t + 6) // 7": (1, 0, 0),
    "2^floor(log2(t)) ; exp2(floor(log(t)/log(2))) ; 4^(floor(log(t, 2))/2)": (1, 0, 0),
    "round(t/3) + 1 ; floor(t/3 + 3/2)": (1, 0, 0),
    "binomial(t + 2, 2) ; (t + 2)*(t + 1)/2 ; (t + 2)!/(2*t!)": (2, 0, 0),
    "sinh(log(t + 1)) ; (t + 1 - 1/(t + 1))/2": (1, 0, 0),
    "cot(1/t) ; 1/tan(1/t)": (1, 0, 0),
    "cbrt(t) ; root(t, 3) ; t^(log(2)/log(8))": (F(1, 3), 0, 0),
    "trunc(sqrt(t)) ; floor(t^0.5)": (F(1, 2), 0, 0),
    "gamma(t + 1/2)/gamma(t) ; rf(t, 1/2) ; exp(lgamma(t + 0.5) - lgamma(t))": (F(1, 2), 0, 0),
    "4^t/binomial(2*t, t) ; 2^(2*t)*t!^2/(2*t)!": (F(1, 2), 0, 0),
    "loggamma(t + 2) ; log((t + 1)!)": (1, 1, 0),
    "log(t + 1) ; log1p(t) ; log10(t + 1)*log(10)": (0, 1, 0),
    "harmonic(t) ; digamma(t + 1) + EulerGamma ; H_t": (0, 1, 0),
    "asinh(t) ; log(t + sqrt(t^2 + 1))": (0, 1, 0),
    "acosh(t + 1) ; 2*asinh(sqrt(t/2))": (0, 1, 0),
    "atanh(t/(t + 1)) ; log(2*t + 1)/2": (0, 1, 0),
    "log(log(t + 2)) ; loglog(t + 2)": (0, 0, 1),
    "sqrt(t + 1) - sqrt(t) ; 1/(sqrt(t + 1) + sqrt(t))": (F(-1, 2), 0, 0),
    "acos(t/(t + 1)) ; pi/2 - asin(t/(t + 1))": (F(-1, 2), 0, 0),
    "e - (1 + 1/t)^t ; e - exp(t*log1p(1/t))": (-1, 0, 0),
    "pi/2 - atan(t) ; atan(1/t)": (-1, 0, 0),
    "erf(1/t) ; -erf(-1/t)": (-1, 0, 0),
    "expm1(1/t) ; e^(1/t) - 1": (-1, 0, 0),
    "cosh(1/t) - 1 ; 2*sinh(1/(2*t))^2": (-2, 0, 0),
    "1/t - sin(1/t) ; 1/t - cos(1/t - pi/2)": (-3, 0, 0),
    "t^(1/t) - 1 + t^-2 ; expm1(log(t)/t) + 1/t^2": (-1, 1, 0),
}

# Bounded formulas that keep returning both to values above 1/4, and to values below −1/4.
WAVES = [
    "sin(t) ; cos(t - pi/2) ; 2*sin(t/2)*cos(t/2)",
    "cos(sqrt(t)) ; 1 - 2*sin(t^0.5/2)^2",
    "sin(log(t)) ; sin(log2(t)*log(2))",
    "sin(t^2) ; sin(t^2 + 2*pi*t)",
    "(sin(t) + cos(sqrt(2)*t))/2 ; sin(t)/2 + cos(2*t/sqrt(2))/2",
    "(-1)^t ; cos(pi*t) ; 1 - 2*(t % 2) ; 1 - 8*atan(t % 2)/pi",
    "t % 3 - 1 ; 3*frac(t/3) - 1 ; t - 3*(t // 3) - 1",
    "cos(2*pi*t/5) ; cos(2*pi*(t % 5)/5)",
    "cos(2*pi*t/10000) ; sin(pi*(t + 2500)/5000)",
    "2*frac(log2(t)) - 1 ; 2*log2(t) - 2*floor(log2(t)) - 1",
    "2*frac(sqrt(2)*t) - 1 ; 2*(sqrt(2)*t % 1) - 1",
    "(-1)^floor(sqrt(t)) ; 1 - 2*(floor(sqrt(t)) % 2)",
    "sign(sin(t)) ; 2*heaviside(sin(t)) - 1 ; sin(t)/abs(sin(t))",
    "clip(3*sin(t), -1, 1) ; max(-1, min(1, 3*sin(t)))",
    "tanh(t*cos(t)) ; 2*sigmoid(2*t*cos(t)) - 1",
    "(1/t - 1)^t ; (-1)^t*(1 - 1/t)^t",
]

# Infinite sets of rounds with an infinite complement. Up to T they have about T^count members.
SETS = {
    "t % 2 == 0 ; (-1)^t > 0 ; floor(t/2) == t/2 ; atan(t % 2) <= 0": 1,
    "t % 7 == 3 ; (t + 4) % 7 < 1 ; Eq(Mod(t - 3, 7), 0)": 1,
    "t % 360 == 1 ; (t - 1) // 360 > (t - 2) // 360": 1,
    "t % 10000 == 0 ; frac(t/10^4) == 0 ; cos(pi*t/5000) >= 1": 1,
    "t % 1000003 < 2 ; t % 1000003 <= 1": 1,
    "sin(t) > 0.9 ; cos(t - pi/2) > 9/10": 1,
    "sin(t) > 0.9999999 ; 1 - sin(t) < 1e-7": 1,
    "cos(sqrt(t)) < -1/2 ; 2*cos(t^(1/2)) + 1 < 0": 1,
    "frac(log2(t)) < 1/3 ; log2(t) - floor(log2(t)) < 1/3": 1,
    "floor(sqrt(t))^2 == t ; frac(sqrt(t)) == 0 ; ceil(sqrt(t)) == floor(sqrt(t))": F(1, 2),
    "floor(sqrt(8*t + 1))^2 == 8*t + 1 ; frac(sqrt(2*t + 1/4) - 1/2) == 0": F(1, 2),
    "floor(sqrt(t + 3))^2 == t + 3 and t % 2 == 1 ; frac(sqrt(t + 3)/2) == 0": F(1, 2),
    "floor(cbrt(t))^3 == t ; t^(1/3) % 1 == 0": F(1, 3),
    "2^floor(log2(t)) == t ; frac(log(t, 2)) == 0 ; floor(log2(t)) > floor(log2(t - 1/2))": 0,
    "10^floor(log10(t)) == t ; log(t, 10) % 1 == 0": 0,
}

# Conditions that hold in finitely many rounds, if any.
RARE = [
    "t < 10^9 ; log10(t) < 9",
    "t == 5000000 ; abs(t - 5e6) < 1/2",
    "log(t) < 1000 ; t < exp(1000)",
    "t^2 % 4 == 2 ; Mod(t*t, 4) == 2",
    "t % 10000 == 1 and t % 2 == 0 ; t % 2 == 0 and (t - 1) % 10000 == 0",
    "floor(sqrt(t))^2 == t and t % 3 == 2 ; t % 3 > 1 and frac(sqrt(t)) == 0",
    "2^floor(log2(t)) == t and t % 7 == 3 ; t % 7 == 3 and frac(log2(t)) == 0",
    "frac(floor(sqrt(t) + log(t))/2) > 3/4 ; floor(sqrt(t) + log(t)) % 2 > 3/2",
    "frac(floor(t^1.5 + t^0.7 + log(t))/3) > 0.9 ; floor(t^1.5 + t^0.7 + log(t)) % 3 > 2.7",
    "sin(t) > 0.9 and cos(t) > 0.9 ; min(sin(t), cos(t)) > 0.9",
    "sin(t) > 0.9 and cos(2*t) > 0 ; cos(2*t) > 0 and cos(t - pi/2) > 0.9",
    "sin(t) > 0 and sin(t + 2*pi*t^2) < 0 ; sin(t)*sin((1 + 2*pi)*t) < 0",
    "sin(pi*sqrt(t^2 + 1))^2 > 1/2 ; cos(2*pi*sqrt(t^2 + 1)) < 0",
    "frac(t*sqrt(2)) < 0.1 and frac(t*sqrt(8)) > 0.5 ; t*2^0.5 % 1 < 0.1 and t*2^1.5 % 1 > 0.5",
    "sin(t^(sqrt(2) - 1)) > 0.5 and sin(t^(1/(sqrt(2) + 1))) < 0 ; sin(t)^2 > 1",
    "atan(t % 2) < 0 ; gamma(2*t - 5/2) < 0",
]


def spell(rng, spellings):
    return f"({rng.choice(spellings.split(' ; '))})"
