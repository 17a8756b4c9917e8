"""python -m benchmarks.soundness [--seed N] [--share S] [CAMPAIGN …] prints a Markdown table."""

from argparse import ArgumentParser

from benchmarks.soundness import CAMPAIGNS, audit

parser = ArgumentParser(description=__doc__)
parser.add_argument("campaigns", nargs="*", default=list(CAMPAIGNS))
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("--share", type=float, default=1, help="the share of a full run")
args = parser.parse_args()

print("| Campaign | Inputs | Right | Unknown or refused | Wrong | Tracebacks |")
print("| --- " * 6 + "|")
for name in args.campaigns:
    tally = audit(name, round(CAMPAIGNS[name][1] * args.share), args.seed)
    counts = (tally.total(), *(tally[key] for key in ("right", "unknown", "wrong", "traceback")))
    print("|", name, "|", " | ".join(f"{count:,}" for count in counts), "|", flush=True)
