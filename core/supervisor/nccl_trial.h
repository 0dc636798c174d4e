#pragma once

// Proves that NCCL works across the private network, before a launch relies on it.

#include "core/supervisor/host/host_tasks.h"

namespace paceline {

/// Lets one GPU of each host take part in a small all-reduce, if `layout` has NCCL and there are several hosts.
///
/// If that fails, it journals why, and returns Gloo. A script chooses its own backend, and a run file may insist on
/// NCCL. For those it throws a HostFailure instead. Nothing ever falls back to the open network.
Backend proveBackend(const RunnerList& hosts, const Layout& layout, const NetworkPlan& plan, Attempt& attempt);

} // namespace paceline
