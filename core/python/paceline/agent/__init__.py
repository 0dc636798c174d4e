"""The agent: the process through which Paceline does everything on a host. server.py lists its requests.

It uses the standard library only, so that it starts on a bare host with Python 3.8 or newer.
"""
