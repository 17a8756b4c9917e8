"""A verdict keeps what is claimed apart from what the claim rests on."""

from dataclasses import dataclass, field
from typing import Literal

from theorycheck.core.forms import Record

Status = Literal["holds", "fails", "unknown"]
Basis = Literal["proof", "evidence"]


@dataclass(frozen=True)
class Verdict:
    """`proof` covers all t; whatever rests on sampled rounds or on a run is `evidence`."""

    status: Status
    """Whether the claim holds, fails or is unknown."""
    basis: Basis | None
    """What that rests on; None if it is unknown."""
    reason: str
    """The argument, or what stood in its way."""
    latex: str | None = None
    """The same for a paper."""
    remedy: str | None = None
    """What would make a failing claim hold."""
    certificate: Record | None = field(default=None, compare=False, repr=False)
    """The witness of a proof, which the checker has confirmed; see docs/certificates.md."""

    @property
    def proved(self) -> bool:
        """Whether the claim holds by proof."""
        return self.status == "holds" and self.basis == "proof"

    @property
    def outcome(self) -> str:
        """The status with its basis, such as "holds (proof)"."""
        return f"{self.status} ({self.basis})" if self.basis else self.status

    def __bool__(self) -> bool:
        raise TypeError("a verdict has three outcomes: test its .status, or .proved")

    def to_dict(self) -> dict[str, object]:
        found: dict[str, object] = {"status": self.status, "basis": self.basis}
        texts = {"reason": self.reason, "latex": self.latex, "remedy": self.remedy}
        found |= {key: text for key, text in texts.items() if text}
        return found | ({"certificate": self.certificate} if self.basis == "proof" else {})


def proof(holds: bool, reason: str, latex: str | None = None) -> Verdict:
    return Verdict("holds" if holds else "fails", "proof", reason, latex)


def evidence(holds: bool, reason: str) -> Verdict:
    return Verdict("holds" if holds else "fails", "evidence", reason)


def unknown(reason: str) -> Verdict:
    return Verdict("unknown", None, reason)


def all_of(parts: list[Verdict], reason: str) -> Verdict:
    """The conjunction: the firmest failure, else an unknown, else the weakest basis."""
    if failed := [part for part in parts if part.status == "fails"]:
        return min(failed, key=lambda part: part.basis != "proof")
    for part in parts:
        if part.status == "unknown":
            return part
    return (proof if all(part.proved for part in parts) else evidence)(True, reason)
