"""The agent's main loop: it reads a request, calls its handler, and sends the reply.

The agent holds no state about a run. All of that is in files, so a new connection can carry on where a lost one ended.
The requests and replies are defined in core/contract/agent_*_requests.h, which also say what each one does.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from paceline.agent import (
    blobs,
    data_copy,
    data_tree,
    discovery,
    exports,
    files,
    installer,
    machine,
    models,
    nccl,
    outputs,
    private_network,
    project_modules,
    ranks,
    reachability,
    runtime,
    selftest,
    storage,
    variables,
)
from paceline.agent.context import Context
from paceline.common.failure import Failure

# The handler for each `type` of request.
HANDLERS: dict[str, Callable[[Context, Any], Mapping[str, object]]] = {
    # The machine and its network
    "describe_machine": machine.describe_machine,
    "measure_load": machine.measure_load,
    "read_clock": machine.read_clock,
    "list_variable_names": variables.list_variable_names,
    "open_test_listeners": reachability.open_test_listeners,
    "try_connections": reachability.try_connections,
    # The private network
    "start_relay": private_network.start_relay,
    "route_relay": private_network.route_relay,
    "stop_relay": private_network.stop_relay,
    "measure_route": private_network.measure_route,
    "try_nccl": nccl.try_nccl,
    # PyTorch and the engine
    "find_environments": discovery.find_environments,
    "describe_runtime": runtime.describe_runtime,
    "set_default_python": runtime.set_default_python,
    "inspect_torch": runtime.inspect_torch,
    "find_conda": installer.find_conda,
    "fetch_micromamba": installer.fetch_micromamba,
    "install_torch": installer.install_torch,
    "install_build_tools": installer.install_build_tools,
    "build_engine": runtime.build_engine,
    "adopt_engine": runtime.adopt_engine,
    "provide_packages": runtime.provide_packages,
    "find_project_modules": project_modules.find_project_modules,
    "run_self_test": selftest.run_self_test,
    "find_python": runtime.find_python,
    # Pretrained models, and workloads outside of training
    "list_model": models.list_model,
    "download_model": models.download_model,
    "preview_records": models.preview_records,
    "begin_export": exports.begin_export,
    "run_export": exports.run_export,
    # Files and folders
    "list_files": files.list_files,
    "hash_files": files.hash_files,
    "hash_chunks": files.hash_chunks,
    "put_file": files.put_file,
    "get_file": files.get_file,
    "remove_folder": files.remove_folder,
    "describe_tree": data_tree.describe_tree,
    "read_listing_order": data_tree.read_listing_order,
    "find_missing_blobs": blobs.find_missing_blobs,
    "store_blobs": blobs.store_blobs,
    "assemble_folder": blobs.assemble_folder,
    # Runs, and what they leave behind
    "launch_ranks": ranks.launch_ranks,
    "send_order": ranks.send_order,
    "stop_ranks": ranks.stop_ranks,
    "poll": ranks.poll,
    "release_data_copy": data_copy.release_data_copy,
    "list_outputs": outputs.list_outputs,
    "read_outputs": outputs.read_outputs,
    "list_storage": storage.list_storage,
    "discard_storage": storage.discard_storage,
}


def serve(workdir: Path, package: Path, ssh: str) -> None:
    """Answers requests until Paceline hangs up."""
    context = Context(workdir, package, ssh)
    storage.make_areas_private(context)
    context.send_reply({})  # This tells Paceline that the agent is ready.
    while (request := context.receive_request()) is not None:
        handler = HANDLERS[request["type"]]
        try:
            context.send_reply(handler(context, request))
        except Failure as failure:
            context.send_error(failure.message)
        except BrokenPipeError:
            return
        except OSError as error:
            text = "The host refused an operation: %1. Check its paths, permissions and free space."
            context.send_error(Failure("host_error", text, error).message)
