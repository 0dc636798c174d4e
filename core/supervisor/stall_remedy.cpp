#include "core/supervisor/stall_remedy.h"

#include <algorithm>

namespace paceline {
namespace {

/// A host's own `env` takes precedence over the one for all hosts.
bool isPeerToPeerDisabled(const Settings& settings, int hostIndex) {
    const QString name = "NCCL_P2P_DISABLE";
    const std::vector<HostSpec>& hosts = settings.cluster.hosts;
    const auto index = static_cast<size_t>(hostIndex);
    const bool isSetForHost = index < hosts.size() && hosts[index].env.contains(name);
    const Environment& env = isSetForHost ? hosts[index].env : settings.workload.runtime.env;
    return env.contains(name) && env.at(name) == "1";
}

} // namespace

bool usesPeerToPeer(const RunState& state) {
    const auto hasPeerOnHost = [&](const RankState& rank) {
        const bool sharesHost = std::ranges::count(state.ranks, rank.hostIndex, &RankState::hostIndex) > 1;
        return sharesHost && !isPeerToPeerDisabled(state.settings(), rank.hostIndex);
    };
    return state.layout.backend == Backend::Nccl && std::ranges::any_of(state.ranks, hasPeerOnHost);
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
