#pragma once

// What follows for a run from its GPUs: the backend, the precision, and what the user should know at the launch.

#include "core/contract/supervisor_events.h"

namespace paceline {

/// Throws a HostFailure with nvidia-smi's output if that has failed on the host.
void requireGpuListing(const QString& hostName, const MachineFacts& facts);

/// NCCL needs a whole GPU for every rank, and the same version on all hosts. Otherwise the collectives go through host
/// memory, with Gloo. Throws a Failure if the settings ask for NCCL all the same. `facts` is by host index.
Backend chooseBackend(Backend requested, const std::vector<RankLayout>& ranks, const std::vector<HostFacts>& facts);

/// What `precision: auto` means for these ranks: the 16-bit type in which all of them compute fast, or else fp32.
Precision fastestCommonPrecision(const std::vector<RankLayout>& ranks, const std::vector<HostFacts>& facts);

/// The warnings about a launch's devices. A preflight has its own findings on busy GPUs, so it gets none of those.
std::vector<IncidentEvent> deviceWarnings(const Settings& settings, const LaunchEvent& launch, bool isPreflight);

/// Describes the programs that use a GPU. A container doesn't see those of the machine around it.
Message gpuUsers(const GpuFacts& gpu);

} // namespace paceline
