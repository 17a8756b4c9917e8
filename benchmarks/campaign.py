"""Attack the repaired theorems with 10,000 studies, and Theorem 1 from ten seeds.

python -m benchmarks.campaign
"""

import time

import theorycheck as tc

if __name__ == "__main__":
    for letter in "abcd":
        result = tc.falsify(f"theorem-{letter}", seed=1, examples=2500)
        print(letter, result.claim.status, result.claim.reason, result.study or "", flush=True)
    for seed in range(10, 20):
        start = time.perf_counter()
        status = tc.falsify("theorem-1", seed=seed).claim.status
        print(
            f"theorem-1, seed {seed}: {status} in {time.perf_counter() - start:.0f} s", flush=True
        )
