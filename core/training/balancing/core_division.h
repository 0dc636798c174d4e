#pragma once

#include <vector>

namespace paceline {

using Cores = std::vector<int>;

/// Gives each rank of one machine its cores. A rank that asked for cores keeps them; the others (empty in `pinned`)
/// divide the rest, and share only when there are fewer cores than ranks.
std::vector<Cores> divideCores(const Cores& available, std::vector<Cores> pinned);

} // namespace paceline
