"""The version, which results record."""

VERSION = "0.2.0"
