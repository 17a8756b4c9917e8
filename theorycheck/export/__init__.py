"""A study's guarantee as a folder that Coq checks. The library is proofs/coq."""
