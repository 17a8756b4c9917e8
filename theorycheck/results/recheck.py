"""The result of `recheck`."""

from dataclasses import dataclass

from theorycheck.core.verdict import Verdict
from theorycheck.present.sections import Section
from theorycheck.results.base import Result


@dataclass(frozen=True, kw_only=True)
class Check(Verdict):
    """The verdict of the check with the name `check`. Its reason says how far it goes."""

    check: str

    def to_dict(self) -> dict[str, object]:
        return {"check": self.check} | {
            "status": self.status,
            "basis": self.basis,
            "reason": self.reason,
        }


@dataclass(frozen=True, repr=False, kw_only=True)
class RecheckResult(Result):
    """Whether a saved result stands."""

    certificates: Verdict
    """All checks together."""
    checks: list[Check]
    """Each of them."""

    kind = "recheck"
    _keys = ("certificates", "checks")

    def deciding(self) -> list[Verdict]:
        return [self.certificates]

    def sections(self) -> list[Section]:
        section = Section("Recheck")
        section.add("certificates", self.certificates)
        for check in self.checks:
            section.add(f"  {check.check}", check)
        return [section]
