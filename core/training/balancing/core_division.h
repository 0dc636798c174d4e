#pragma once

// Decides which CPU cores each rank of a machine is pinned to.

#include <vector>

namespace paceline {

/// The numbers of some CPU cores.
using Cores = std::vector<int>;

/// Returns the cores of each rank of one machine. A rank keeps the cores that it has `requested`. The ranks that have
/// requested none split the remaining cores, and share cores only if there are fewer cores than ranks.
std::vector<Cores> divideCores(const Cores& available, std::vector<Cores> requested);

} // namespace paceline
