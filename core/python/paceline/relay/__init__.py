"""The relay: the one process of a host that talks to other hosts on the private network. It needs only Python 3.8.

Each two relays share a TLS 1.3 session, in which both have shown the certificate that the supervisor made for them.
Each connection between two ranks is a stream within that session. A session can run over any pipe of bytes: a TCP
connection, an SSH connection, or a stream that a third relay forwards without being able to read it.
"""
