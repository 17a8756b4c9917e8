"""Certificates in words: the proposition and the proof that a referee reads."""
