// The part of Cluster that collects the facts of the hosts, from which the ranks' layout is planned.

#include "core/hosts/runtime_setup.h"
#include "core/runfile/fields/cluster_names.h"
#include "core/runfile/validation/parallel_settings.h"
#include "core/supervisor/cluster.h"
#include "core/support/wording.h"

#include <QDeadlineTimer>
#include <QSet>

#include <algorithm>
#include <cmath>
#include <thread>

namespace paceline {
namespace {

constexpr std::chrono::seconds pauseBetweenProbes(1);

bool meansHostIsDown(const std::exception& error) {
    const std::string code = reasonOf(error).code;
    return code == "unreachable" || code == "link_lost";
}

/// The UUIDs of the GPUs that a preflight tries. A GPU that another program uses is left alone, unless the host's
/// `devices` name it.
QStringList gpusToInspect(const HostSpec& spec, const HostFacts& facts) {
    const QStringList namedDevices = spec.devices.value_or(QStringList());
    QStringList uuids;
    for (const GpuFacts& gpu : facts.gpus) {
        const auto namesThisGpu = [&](const QString& device) { return DeviceName::parse(device).gpu == gpu.index; };
        if (!gpu.busy || std::ranges::any_of(namedDevices, namesThisGpu)) {
            uuids << gpu.uuid;
        }
    }
    return uuids;
}

} // namespace

/// Returns the facts of all hosts in the settings, and leaves in `hosts` only those that answered.
///
/// A host that is down fails a launch by the user at once. When the run relaunches by itself, such a host is tried
/// again. After `cluster.dead_after` it is left out, if the others can do without it. If they can't, the launch fails
/// after `cluster.alone_after`.
std::vector<HostFacts> Cluster::probeHosts(RunnerList& hosts) {
    const ClusterSettings& cluster = attempt_.settings().cluster;
    const QDeadlineTimer leaveOutAt(std::llround(cluster.deadAfter * 1000));
    const QDeadlineTimer retryDeadline(std::llround(cluster.aloneAfter * 1000));
    const bool isRelaunch = attempt_.request.restarts > 0;
    const auto probe = [](Agent& agent, HostSetup& setup) { return setup.probe(agent); };
    const auto failUnlessWorthRetrying = [&](const std::exception& error) {
        if (!isRelaunch || retryDeadline.hasExpired() || !meansHostIsDown(error)) {
            fail(error);
        }
    };

    std::vector<HostFacts> facts(cluster.hosts.size());
    RunnerList missing = hosts;
    RunnerList answered;
    while (!missing.isEmpty() && !failed_) {
        const std::map<int, HostFacts> answers = runOnHosts(missing, probe, failUnlessWorthRetrying);
        for (const auto& [index, hostFacts] : answers) {
            facts.at(static_cast<size_t>(index)) = hostFacts;
        }
        missing.removeIf([&](const HostRunner* host) { return answers.contains(host->index()); });
        answered = hosts;
        answered.removeIf([&](const HostRunner* host) { return missing.contains(host); });

        if (!failed_ && leaveOutAt.hasExpired() && canLaunchWithOnly(answered)) {
            for (const HostRunner* host : missing) {
                facts.at(static_cast<size_t>(host->index())) = leaveOut(*host);
            }
            missing.clear();
        }
        if (!missing.isEmpty() && !failed_) {
            std::this_thread::sleep_for(pauseBetweenProbes);
        }
    }
    hosts = answered;
    return facts;
}

/// Whether these hosts have enough ranks, and the run is of a kind that can start with some ranks missing. A host with
/// `devices: auto` counts as one rank.
bool Cluster::canLaunchWithOnly(const RunnerList& hosts) const {
    qsizetype rankCount = 0;
    for (const HostRunner* host : hosts) {
        rankCount += std::max<qsizetype>(1, host->spec().devices.value_or(QStringList()).size());
    }
    const Settings& settings = attempt_.settings();
    return rankCount >= settings.cluster.minRanks && settings.workloadTraits().canRegroup &&
           !asksForModelParallel(settings);
}

/// Reports that the launch goes on without a host, and returns its facts from the attempt before. With them its ranks
/// keep their place in the layout. They count as lost from the start, and are restarted when the host is back.
HostFacts Cluster::leaveOut(const HostRunner& host) {
    const std::vector<HostFacts>& earlierFacts = attempt_.request.carried.hosts;
    const auto index = static_cast<size_t>(host.index());
    HostFacts facts = index < earlierFacts.size() ? earlierFacts[index] : HostFacts();
    facts.absent = true;
    attempt_.log.add(IncidentEvent{
        .kind = "left_out",
        .host = host.name(),
        .message = message("left_out", "It cannot be reached, so the run goes on without it until it is back.")});
    return facts;
}

/// Adds the facts that take too long to collect at every launch. A preflight loads PyTorch and tries the GPUs. A launch
/// on several hosts' GPUs loads it too, for NCCL's version. The hosts' other environments are listed if their PyTorch
/// versions differ, so that the error can suggest one.
///
/// Without `onFailure` a host's failure is thrown, so that a request to add hosts is refused and the run goes on.
void Cluster::inspectHosts(const RunnerList& hosts, std::vector<HostFacts>& facts, const OnFailure& onFailure) {
    QSet<QString> torchVersions;
    bool mayUseNccl = hosts.size() > 1 && attempt_.settings().ddp.backend != Backend::Gloo;
    for (const HostRunner* host : hosts) {
        const HostFacts& hostFacts = facts.at(static_cast<size_t>(host->index()));
        torchVersions << minorVersion(hostFacts.torch);
        mayUseNccl &= !hostFacts.gpus.empty() && !hostFacts.cuda.isEmpty();
    }
    const bool isTrial = attempt_.isTrial();
    const bool listsEnvironments = isTrial || torchVersions.size() > 1;
    if (!listsEnvironments && !mayUseNccl) {
        return;
    }
    const auto inspect = [facts, isTrial, listsEnvironments, mayUseNccl](Agent& agent, HostSetup& setup) {
        HostFacts hostFacts = facts.at(static_cast<size_t>(setup.index()));
        if (listsEnvironments) {
            hostFacts.environments = agent.call(FindEnvironmentsRequest{}).environments;
        }
        if (isTrial || mayUseNccl) {
            hostFacts.inspection =
                setup.inspectTorch(agent, isTrial ? gpusToInspect(setup.spec(), hostFacts) : QStringList());
        }
        return hostFacts;
    };
    for (const auto& [index, hostFacts] : runOnHosts(hosts, inspect, onFailure)) {
        facts.at(static_cast<size_t>(index)) = hostFacts;
    }
}

} // namespace paceline
