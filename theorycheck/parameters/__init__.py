"""Free parameters. The provers run as for fixed values, and ask a case for each sign they need.

Where the case does not determine the sign, it is split, and they run again in each part.
"""
