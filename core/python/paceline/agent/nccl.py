"""Runs this host's part of the all-reduce that proves NCCL across the private network."""

from __future__ import annotations

from paceline.agent import private_network, shim, variables
from paceline.agent.context import Context
from paceline.common.contract import TryNcclReply, TryNcclRequest
from paceline.common.failure import MAX_ERROR_LENGTH, Failure


def try_nccl(context: Context, request: TryNcclRequest) -> TryNcclReply:
    place = request["place"]
    shim.link_shim(context, private_network.hold_folder(place))
    env = variables.preparation_variables(request["variables"], request["python"])
    env["PYTHONPATH"] = variables.join_search_paths(context.python_folder, env["PYTHONPATH"])
    env["CUDA_VISIBLE_DEVICES"] = request["gpu"]
    arguments = map(str, ["nccl", place["host"], *request["hosts"]])
    command = [request["python"], "-m", "paceline.environment.nccl_trial", *arguments]
    env = shim.on_private_network(env, place, has_several_hosts=True)
    try:
        reply: TryNcclReply = context.run_for_report(command, env, "failure")
    except Failure as failure:  # It has crashed. The last argument is the end of its output.
        return {"failure": failure.message["args"][-1][-MAX_ERROR_LENGTH:].strip() or "it crashed"}
    return reply
