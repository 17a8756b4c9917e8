"""The loops that a researcher would write, on C_t = A + B/t with λ_t = t^0.7.

They record V_t(x_t) only, and never form C_t. The package also pays for v_t*.
"""

import mpmath
import numpy as np

ALPHA = 0.7


def _project(z, xp=np):
    ordered = xp.sort(z)[::-1]
    return xp.maximum(z - xp.max((xp.cumsum(ordered) - 1) / xp.arange(1, len(z) + 1)), 0)


def _hedge(x, move, xp=np):
    weights = x * xp.exp(-move)
    return weights / weights.sum()


def _separable(power):
    """Newton's method on the multiplier, for ψ′ = −x^(−1/power)."""

    def step(x, move):
        z = x ** (-1 / power) + move
        level = max(1 - z.min(), 0)
        for _ in range(50):
            weights = (z + level) ** -power
            if abs(excess := weights.sum() - 1) < 1e-14:
                break
            level = max(level + excess / (power * (weights / (z + level)).sum()), 1 - z.min())
        return weights

    return step


def _pgd(x, move, xp=np):
    return _project(x - move, xp)


STEPS = {"hedge": _hedge, "pgd": _pgd, "tsallis": _separable(2), "log-barrier": _separable(1)}
SELF_PLAY = {
    "gda": _pgd,
    "ogda": _pgd,
    "extragradient": _pgd,
    "mwu": _hedge,
    "omwu": _hedge,
    "ftrl": _hedge,
}


def numpy_loop(a, b, method, rounds, kind="perturbed"):
    if method in SELF_PLAY:
        return _self_play(a, b, method, rounds)
    step, x, worst = STEPS[method], np.full(len(a), 1 / len(a)), np.empty(rounds)
    generator, cycle = np.random.default_rng(1), (2 * a, a)
    for t in range(1, rounds + 1):
        if kind == "noisy":
            b = generator.uniform(-5, 5, a.shape)
        elif kind == "periodic":
            a = cycle[t % 2]
        payoffs = x @ a + (x @ b) / t
        j = payoffs.argmax()
        worst[t - 1] = payoffs[j]
        x = step(x, (a[:, j] + b[:, j] / t) / t**ALPHA)
    return worst


def _self_play(a, b, method, rounds):
    step, worst = SELF_PLAY[method], np.empty(rounds)
    x, y = x0, y0 = [np.full(size, 1 / size) for size in a.shape]
    g0 = h0 = 0
    for t in range(1, rounds + 1):
        eta, g, h = t**-ALPHA, a @ y + (b @ y) / t, -(x @ a + (x @ b) / t)
        worst[t - 1] = -h.min()
        if method == "extragradient":
            u, v = step(x, eta * g), step(y, eta * h)
            g, h = a @ v + (b @ v) / t, -(u @ a + (u @ b) / t)
        elif method in ("ogda", "omwu"):
            g, h, g0, h0 = 2 * g - g0, 2 * h - h0, g, h
        elif method == "ftrl":
            x, y, g0, h0 = x0, y0, g0 + g, h0 + h
            g, h = g0 - g0.min(), h0 - h0.min()
        x, y = step(x, eta * g), step(y, eta * h)
    return worst


def jax_loop(a, b, method, rounds, exponents=None):
    """A compiled function of no arguments. Several `exponents` of λ_t run under `vmap`."""
    import jax
    import jax.numpy as jnp

    jax.config.update("jax_enable_x64", True)
    a, b = jnp.asarray(a), jnp.asarray(b)

    def play(alpha, times):
        def round_(x, t):
            payoffs = x @ a + (x @ b) / t
            j = payoffs.argmax()
            return STEPS[method](x, (a[:, j] + b[:, j] / t) / t**alpha, jnp), payoffs[j]

        return jax.lax.scan(round_, jnp.full(len(a), 1 / len(a)), times)[1]

    def all_runs(times):
        if exponents is None:
            return play(ALPHA, times)
        return jax.vmap(play, (0, None))(jnp.asarray(exponents), times)

    times = jnp.arange(1.0, rounds + 1)
    compiled = jax.jit(all_runs).lower(times).compile()
    return lambda: compiled(times).block_until_ready()


def mpmath_loop(a, b, method, rounds):
    with mpmath.workdps(50):
        a, b = (
            [list(map(mpmath.mpf, column)) for column in matrix.T.tolist()] for matrix in (a, b)
        )
        x, worst, alpha = [mpmath.mpf(1) / len(a[0])] * len(a[0]), [], mpmath.mpf("0.7")
        for t in range(1, rounds + 1):
            payoffs = [mpmath.fdot(x, p) + mpmath.fdot(x, q) / t for p, q in zip(a, b)]
            worst.append(max(payoffs))
            j, eta = payoffs.index(worst[-1]), t**-alpha
            moves = [eta * (p + q / t) for p, q in zip(a[j], b[j])]
            if method == "hedge":
                x = [w * mpmath.exp(-move) for w, move in zip(x, moves)]
                total = mpmath.fsum(x)
                x = [w / total for w in x]
            else:
                z, total, level = [w - move for w, move in zip(x, moves)], -1, None
                for k, entry in enumerate(sorted(z, reverse=True), 1):
                    total += entry
                    level = total / k if level is None or entry > total / k else level
                x = [max(entry - level, 0) for entry in z]
    return worst
