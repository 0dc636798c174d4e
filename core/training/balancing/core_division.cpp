#include "core/training/balancing/core_division.h"

#include <algorithm>

namespace paceline {

std::vector<Cores> divideCores(const Cores& available, std::vector<Cores> requested) {
    std::vector<Cores> assigned = std::move(requested);
    Cores spareCores = available;
    std::vector<size_t> ranksWithoutCores;
    for (size_t rank = 0; rank < assigned.size(); ++rank) {
        if (assigned[rank].empty()) {
            ranksWithoutCores.push_back(rank);
        }
        for (const int core : assigned[rank]) {
            std::erase(spareCores, core);
        }
    }
    if (spareCores.empty()) {
        spareCores = available;
    }
    if (ranksWithoutCores.empty() || spareCores.empty()) {
        return assigned;
    }
    // All get the same number of cores. Under `sync`, an extra core would only make its rank wait longer.
    const size_t coresPerRank = std::max<size_t>(1, spareCores.size() / ranksWithoutCores.size());
    for (size_t slot = 0; slot < coresPerRank * ranksWithoutCores.size(); ++slot) {
        const size_t rank = ranksWithoutCores[slot / coresPerRank];
        assigned[rank].push_back(spareCores[slot % spareCores.size()]);
    }
    return assigned;
}

} // namespace paceline
