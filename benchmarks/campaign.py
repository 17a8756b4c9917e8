"""Attack every proved theorem, and Theorem 1 from ten seeds.

python -m benchmarks.campaign
"""

import time

import theorycheck as tc
from theorycheck.theorems.catalog import theorems

if __name__ == "__main__":
    for theorem in (theorem for theorem in theorems() if theorem.proof):
        result = tc.falsify(theorem.key, seed=1, examples=100 if theorem.search.beyond else 2500)
        print(theorem.key, result.claim.status, result.claim.reason, result.study or "", flush=True)
    for seed in range(10, 20):
        start = time.perf_counter()
        status = tc.falsify("theorem-1", seed=seed).claim.status
        print(
            f"theorem-1, seed {seed}: {status} in {time.perf_counter() - start:.0f} s", flush=True
        )
