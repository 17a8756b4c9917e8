"""Proofs about X*, for all t. proofs/lemmas.md has the arguments."""
