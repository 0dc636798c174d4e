#include "core/supervisor/nccl_trial.h"

#include <algorithm>

namespace paceline {
namespace {

/// A host whose peer has failed reports only that it waited in vain, which paceline/environment/nccl_trial.py words so.
bool isOnlyWaiting(const QString& failure) {
    return failure.startsWith("no result after");
}

} // namespace

Backend proveBackend(const RunnerList& hosts, const Layout& layout, const NetworkPlan& plan, Attempt& attempt) {
    if (layout.backend != Backend::Nccl || hosts.size() < 2) {
        return layout.backend;
    }
    std::vector<int> indices;
    for (const HostRunner* host : hosts) {
        indices.push_back(host->index());
    }
    const auto tryOnHost = [indices, layout, id = plan.id](Agent& agent, HostSetup& setup) {
        const RankLayout& firstRank = *std::ranges::find(layout.ranks, setup.index(), &RankLayout::hostIndex);
        return setup.tryNccl(agent, {.place = {id, setup.index()}, .hosts = indices, .gpu = firstRank.gpu}).failure;
    };
    const std::map<int, QString> failures = runOnHosts(hosts, tryOnHost);

    QString hostName;
    QString cause;
    for (const HostRunner* host : hosts) {
        const QString& failure = failures.at(host->index());
        if (!failure.isEmpty() && (cause.isEmpty() || (isOnlyWaiting(cause) && !isOnlyWaiting(failure)))) {
            hostName = host->name();
            cause = failure;
        }
    }
    if (cause.isEmpty()) {
        return Backend::Nccl;
    }
    const Settings& settings = attempt.settings();
    if (!settings.workloadTraits().usesEngine || settings.ddp.backend == Backend::Nccl) {
        throw HostFailure(hostName,
                          message("nccl_failed", "NCCL failed a trial all-reduce over the private network: %1. "
                                                 "If you trust the network between the hosts, set "
                                                 "cluster.network to trusted.")
                              .arg(cause));
    }
    const Message warning =
        message("nccl_failed", "NCCL failed a trial all-reduce over the private network, so the run "
                               "uses Gloo: %1. If you trust the network between the hosts, "
                               "cluster.network: trusted may let NCCL work.")
            .arg(cause);
    attempt.log.add(IncidentEvent{.kind = "nccl_failed", .host = hostName, .message = warning});
    return Backend::Gloo;
}

} // namespace paceline
