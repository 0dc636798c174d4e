#pragma once

// The list of all requests that the programs can send to a host's agent. agent_protocol.h explains how they are sent.
//
// To add a request, define its struct in the header for its topic, list it here, regenerate the Python types, and give
// it a handler in paceline/agent/server.py.

#include "core/contract/agent_file_requests.h"
#include "core/contract/agent_machine_requests.h"
#include "core/contract/agent_network_requests.h"
#include "core/contract/agent_run_requests.h"
#include "core/contract/agent_runtime_requests.h"
#include "core/contract/agent_workload_requests.h"

namespace paceline {

/// Every request that the agent answers.
using AgentRequest =
    std::variant<MachineRequest, LoadRequest, ClockRequest, VariableNamesRequest, OpenListenersRequest,
                 TestConnectionsRequest, FindEnvironmentsRequest, RuntimeRequest, SetDefaultPythonRequest,
                 InspectTorchRequest, FindCondaRequest, FetchMicromambaRequest, InstallTorchRequest,
                 InstallBuildToolsRequest, BuildEngineRequest, AdoptEngineRequest, PackagesRequest,
                 ProjectModulesRequest, ListFilesRequest, HashFilesRequest, HashChunksRequest, PutFileRequest,
                 GetFileRequest, RemoveFolderRequest, DescribeTreeRequest, ListingOrderRequest, MissingBlobsRequest,
                 StoreBlobsRequest, AssembleFolderRequest, LaunchRanksRequest, SendOrderRequest, StopRanksRequest,
                 PollRequest, ReleaseDataCopyRequest, ListOutputsRequest, ReadOutputsRequest, ListStorageRequest,
                 DiscardStorageRequest, StartRelayRequest, RouteRelayRequest, StopRelayRequest, MeasureRouteRequest,
                 TryNcclRequest, SelfTestRequest, FindPythonRequest, ListModelRequest, DownloadModelRequest,
                 PreviewRecordsRequest, BeginExportRequest, RunExportRequest>;

} // namespace paceline
