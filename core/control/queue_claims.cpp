#include "core/control/queue_claims.h"

#include "core/hosts/layout.h"
#include "core/hosts/ssh_options.h"

#include <QHostAddress>
#include <QSysInfo>

#include <algorithm>

namespace paceline {
namespace {

/// Two aliases or users with the same address and port are one machine. Another port counts as another machine, even on
/// localhost, since it may be a tunnel to anywhere. The result is empty for this machine.
QString identifyMachine(const SshOptions& options) {
    constexpr int standardSshPort = 22;
    const QString address = options.hostName.toLower();
    const bool isLocalAddress = address == "localhost" || address == QSysInfo::machineHostName().toLower() ||
                                QHostAddress(address).isLoopback();
    if (isLocalAddress && options.port == standardSshPort) {
        return {};
    }
    return address + " " + QString::number(options.port);
}

} // namespace

bool DeviceClaim::overlaps(const DeviceClaim& other) const {
    if (machine != other.machine) {
        return false;
    }
    if (!device || !other.device) {
        return true;
    }
    if (device->gpu || other.device->gpu) {
        return device->gpu == other.device->gpu;
    }
    const Cores& ours = device->cores;
    const Cores& theirs = other.device->cores;
    return ours.empty() || theirs.empty() || std::ranges::find_first_of(ours, theirs) != ours.end();
}

QList<DeviceClaim> DeviceClaims::of(const RunState& state) {
    const Settings& settings = state.settings();
    QList<DeviceClaim> claims;
    if (!state.ranks.empty()) {
        for (const RankState& rank : state.ranks) {
            claims << claimOn(settings, static_cast<size_t>(rank.hostIndex), rank.device);
        }
        return claims;
    }
    const QList<bool> isInUse = hostsInUse(settings);
    for (size_t index = 0; index < settings.cluster.hosts.size(); ++index) {
        if (!isInUse.at(static_cast<qsizetype>(index))) {
            continue;
        }
        for (const QString& device : settings.cluster.hosts[index].devices.value_or(QStringList{"auto"})) {
            claims << claimOn(settings, index, device);
        }
    }
    return claims;
}

DeviceClaim DeviceClaims::claimOn(const Settings& settings, size_t hostIndex, const QString& device) {
    // Another run's damaged journal must not end this run's wait, so an unknown host counts as this machine.
    const std::vector<HostSpec>& hosts = settings.cluster.hosts;
    const HostSpec host = hostIndex < hosts.size() ? hosts[hostIndex] : HostSpec{};
    DeviceClaim claim{.host = host.name};
    if (host.isRemote()) {
        claim.machine = machineOf(host.ssh, settings.cluster.sshConfig);
    }
    if (device != "auto") {
        claim.device = DeviceName::parse(device);
    }
    return claim;
}

QString DeviceClaims::machineOf(const QString& sshTarget, const QString& sshConfig) {
    const std::pair key(sshTarget, sshConfig);
    if (!machines_.contains(key)) {
        try {
            machines_[key] = identifyMachine(SshOptions::resolve(sshTarget, sshConfig));
        } catch (const Failure&) {
            machines_[key] = sshTarget; // The run's own launch will report what is wrong with the target.
        }
    }
    return machines_[key];
}

} // namespace paceline
