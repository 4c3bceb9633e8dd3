"""Each bus's rules, for any slave: the master's are assumed, and the slave's are claimed.

A module's ``check`` reads only ports, under the names in the bus's specification. It returns
what it sees of the reads and of the writes, so that other claims need not know the bus.
"""
