#include "core/hosts/addresses.h"

#include "core/hosts/layout.h"

#include <QHostAddress>

namespace paceline {

QList<QStringList> addressCandidates(const QJsonArray& entries, const QJsonArray& facts) {
    QString near; // This machine, as the SSH hosts see it.
    bool remote = false;
    for (qsizetype host = 0; host < entries.size(); ++host) {
        remote = remote || entries[host]["ssh"].isString();
        if (entries[host]["ssh"].isString() && (near.isEmpty() || QHostAddress(near).isLoopback())) {
            near = facts[host]["near_address"].toString();
        }
    }
    QList<QStringList> all;
    for (qsizetype host = 0; host < entries.size(); ++host) {
        const QJsonValue entry = entries[host];
        if (entry["address"].isString() || entries.size() == 1 || !remote) {
            all.append({entry["address"].toString("127.0.0.1")});
            continue;
        }
        QStringList own = facts[host]["addresses"].toVariant().toStringList();
        std::ranges::stable_partition(own, [](const QString& one) { return !QHostAddress(one).isLoopback(); });
        // Behind a jump host or a NAT, the one that SSH sees may not be the host's own.
        if (const qsizetype usual = own.indexOf(entry["ssh"].isString() ? facts[host]["ssh_address"].toString() : near);
            usual > 0) {
            own.move(usual, 0);
        }
        all.append(own);
    }
    return all;
}

QStringList pickAddresses(const QStringList& names, const QList<QStringList>& candidates, const QList<Visit>& visits) {
    const auto firstReached = [&](qsizetype host, std::optional<bool> six) {
        for (const QString& address : candidates[host]) {
            const auto through = std::ranges::count_if(visits, [&](const Visit& visit) {
                return visit.to == host && visit.address == address && visit.failure.isEmpty();
            });
            if (through == names.size() - 1 && address.contains(':') == six.value_or(address.contains(':'))) {
                return address;
            }
        }
        return QString();
    };
    for (const bool six : {false, true}) {
        QStringList picked;
        for (qsizetype host = 0; host < names.size(); ++host) {
            picked << firstReached(host, six);
        }
        if (!picked.contains(QString())) {
            return picked;
        }
    }
    for (qsizetype host = 0; host < names.size(); ++host) {
        if (!firstReached(host, std::nullopt).isEmpty()) {
            continue;
        }
        const auto failed = std::ranges::find_if(
            visits, [&](const Visit& visit) { return visit.to == host && !visit.failure.isEmpty(); });
        if (failed == visits.end()) {
            throw HostFailure(
                names[host], message("bad_address", "It cannot listen on %1. Set the host's address to one of its own.")
                                 .arg(candidates[host].join(", ")));
        }
        throw HostFailure(names[host],
                          message("no_address",
                                  "%1 cannot reach it at %2: %3. None of its addresses (%4) works for all "
                                  "hosts. Ranks connect directly, on any TCP port: open the firewall between "
                                  "the hosts, or join them in a VPN.")
                              .arg(names[failed->from])
                              .arg(failed->address)
                              .arg(failed->failure)
                              .arg(candidates[host].join(", ")));
    }
    throw HostFailure(names.last(), message("no_address", "Some hosts are reached only over IPv4, and others only over "
                                                          "IPv6. Give them all addresses of one kind."));
}

} // namespace paceline
