"""The checker. It confirms a certificate for all t, and searches for nothing.

It trusts only the formula reader, exact rationals, and intervals that are rounded outward. Read it
in this order:

    monomials     t^a·log^b t⋯·exp(…), their order, and their range from a given round on
    enclosures    sums of monomials that contain a formula in every such round
    rounds        classes of rounds
    evaluation    from a formula to its enclosure on a class
    reading       the parts of a certificate
    schedules, families, limits, games    one function for each kind of certificate
    clauses       what those must show for a verdict on a family

docs/certificates.md describes the certificates.
"""
