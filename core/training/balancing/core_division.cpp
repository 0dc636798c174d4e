#include "core/training/balancing/core_division.h"

#include <algorithm>

namespace paceline {

std::vector<Cores> divideCores(const Cores& available, std::vector<Cores> pinned) {
    Cores spare = available;
    std::vector<Cores*> open;
    for (Cores& cores : pinned) {
        if (cores.empty()) {
            open.push_back(&cores);
        }
        for (const int core : cores) {
            std::erase(spare, core);
        }
    }
    if (spare.empty()) {
        spare = available;
    }
    if (open.empty() || spare.empty()) {
        return pinned;
    }
    // Equal counts: under sync an extra core would only make its rank wait longer.
    const size_t each = std::max<size_t>(1, spare.size() / open.size());
    for (size_t slot = 0; slot < each * open.size(); ++slot) {
        open[slot / each]->push_back(spare[slot % spare.size()]);
    }
    return pinned;
}

} // namespace paceline
