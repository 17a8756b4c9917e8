"""The checker's one way of saying no."""


class Rejected(Exception):
    """The certificate does not show what it should."""


def require(condition: object, what: str) -> None:
    if not condition:
        raise Rejected(f"it is not shown that {what}")
