"""Connects the C++ engine to a user's Python workload: an object with the methods model(), dataset() and loss().

Start with `adapter`, which has the methods that the engine calls. `pipeline_adapter` extends it for a rank that runs
only some stages of a pipeline. The other modules are helpers of those two.
"""
