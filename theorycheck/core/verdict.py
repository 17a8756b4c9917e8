"""A verdict keeps what is claimed apart from what the claim rests on."""

from dataclasses import dataclass
from typing import Literal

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

    @property
    def proved(self) -> bool:
        """Whether the claim holds by proof."""
        return self.status == "holds" and self.basis == "proof"

    def __bool__(self) -> bool:
        raise TypeError("a verdict has three outcomes: test its .status, or .proved")

    def to_dict(self) -> dict[str, str | None]:
        extras = {"latex": self.latex, "remedy": self.remedy}
        core: dict[str, str | None] = {
            "status": self.status,
            "basis": self.basis,
            "reason": self.reason,
        }
        return core | {key: text for key, text in extras.items() if text}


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
