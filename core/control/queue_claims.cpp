#include "core/control/queue_claims.h"

#include "core/hosts/layout.h"
#include "core/hosts/ssh_options.h"
#include "core/support/files.h"

#include <QHostAddress>
#include <QSysInfo>

namespace paceline {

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
    const Cores& own = device->cores;
    const Cores& theirs = other.device->cores;
    return own.empty() || theirs.empty() || std::ranges::find_first_of(own, theirs) != own.end();
}

QList<DeviceClaim> DeviceClaims::of(const RunState& state) {
    const QJsonObject settings = state.request["settings"].toObject();
    const QJsonArray hosts = valueAt(settings, "cluster.hosts").toArray();
    QList<DeviceClaim> claims;
    const auto claim = [&](qsizetype index, const QString& device) {
        const QJsonValue entry = hosts.at(index);
        claims.append({entry["name"].toString(),
                       machineOf(entry["ssh"].toString(), valueAt(settings, "cluster.ssh_config").toString()),
                       device == "auto" ? std::nullopt : std::optional(DeviceName::parse(device))});
    };
    for (const RankState& rank : state.ranks) {
        claim(rank.hostIndex, rank.device);
    }
    const QList<bool> inUse = state.ranks.empty() ? hostsInUse(settings) : QList<bool>();
    for (qsizetype index = 0; index < inUse.size(); ++index) {
        for (const QString& device :
             inUse[index] ? hosts.at(index)["devices"].toVariant().toStringList() : QStringList()) {
            claim(index, device);
        }
    }
    return claims;
}

/// Two aliases, or two users, of one address and port are one machine. Another port may be a tunnel to anywhere.
QString DeviceClaims::machineOf(const QString& target, const QString& sshConfig) {
    const auto [known, isNew] = machines_.try_emplace({target, sshConfig}, target);
    if (isNew && !target.isEmpty()) {
        try {
            const SshOptions options = SshOptions::resolve(target, sshConfig);
            const QString name = options.hostName.toLower();
            const bool here =
                name == "localhost" || name == QSysInfo::machineHostName().toLower() || QHostAddress(name).isLoopback();
            known->second = here && options.port == 22 ? QString() : name + " " + QString::number(options.port);
        } catch (const Failure&) {
            return target; // Its launch will say what is wrong.
        }
    }
    return known->second;
}

} // namespace paceline
