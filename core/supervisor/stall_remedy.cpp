#include "core/supervisor/stall_remedy.h"

#include "core/support/files.h"

#include <algorithm>

namespace paceline {

bool usesPeerToPeer(const RunState& state) {
    const QJsonObject settings = state.request["settings"].toObject();
    const QJsonArray hosts = valueAt(settings, "cluster.hosts").toArray();
    const auto isSwitchedOff = [&](int host) {
        const QJsonValue own = hosts.at(host)["env"]["NCCL_P2P_DISABLE"];
        const QJsonValue value = own.isUndefined() ? valueAt(settings, "workload.runtime.env.NCCL_P2P_DISABLE") : own;
        return value.toVariant().toString() == "1";
    };
    return state.layout["backend"] == "nccl" && std::ranges::any_of(state.ranks, [&](const RankState& rank) {
               return std::ranges::count(state.ranks, rank.hostIndex, &RankState::hostIndex) > 1 &&
                      !isSwitchedOff(rank.hostIndex);
           });
}

Message stallRemedy(const RunState& state) {
    const bool spansHosts = std::ranges::any_of(
        state.ranks, [&](const RankState& rank) { return rank.hostIndex != state.ranks.front().hostIndex; });
    if (usesPeerToPeer(state)) {
        return spansHosts ? message("stalled", "Check the network. If the GPUs are busy meanwhile, set "
                                               "NCCL_P2P_DISABLE to 1 in workload.runtime.env.")
                          : message("stalled", "If the GPUs are busy meanwhile, set NCCL_P2P_DISABLE to 1 in "
                                               "workload.runtime.env.");
    }
    return spansHosts
               ? message("stalled", "Check the network between the hosts, and their firewalls.")
               : message("stalled", "Check whether the host is overloaded or swapping, and see the ranks' logs.");
}

} // namespace paceline
