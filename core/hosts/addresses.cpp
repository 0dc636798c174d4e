#include "core/hosts/addresses.h"

#include <QHostAddress>

#include <algorithm>

namespace paceline {
namespace {

bool isLoopbackAddress(const QString& address) {
    return QHostAddress(address).isLoopback();
}

/// This machine's address as the SSH hosts see it. It is a loopback address only if none of them sees another.
QString addressSeenBySshHosts(const std::vector<HostSpec>& hosts, const std::vector<HostFacts>& facts) {
    QString address;
    for (size_t host = 0; host < hosts.size(); ++host) {
        const bool needsBetterAddress = address.isEmpty() || isLoopbackAddress(address);
        if (hosts[host].isRemote() && needsBetterAddress) {
            address = facts.at(host).nearAddress;
        }
    }
    return address;
}

/// Puts the address that SSH uses first, and loopback addresses last. Behind a jump host or a NAT, `sshAddress` may not
/// be among the host's `addresses`, and is then left out.
QStringList likeliestAddressesFirst(QStringList addresses, const QString& sshAddress) {
    std::ranges::stable_partition(addresses, [](const QString& address) { return !isLoopbackAddress(address); });
    const qsizetype index = addresses.indexOf(sshAddress);
    if (index > 0) {
        addresses.move(index, 0);
    }
    return addresses;
}

/// Those of a host's candidates to which every other host could connect.
QStringList addressesReachedByAll(qsizetype host, const QList<QStringList>& candidates,
                                  const QList<ConnectionTest>& tests) {
    QStringList reached;
    for (const QString& address : candidates[host]) {
        const auto successes = std::ranges::count_if(tests, [&](const ConnectionTest& test) {
            return test.to == host && test.address == address && test.failure.isEmpty();
        });
        if (successes == candidates.size() - 1) {
            reached << address;
        }
    }
    return reached;
}

/// Each host's first reachable address of one IP version. Returns nothing if some host has none.
std::optional<QStringList> pickOfOneIpVersion(const QList<QStringList>& reachable, bool wantsIpv6) {
    QStringList picked;
    for (const QStringList& addresses : reachable) {
        const auto first =
            std::ranges::find_if(addresses, [&](const QString& address) { return address.contains(':') == wantsIpv6; });
        if (first == addresses.end()) {
            return std::nullopt;
        }
        picked << *first;
    }
    return picked;
}

Message explainUnreachableHost(qsizetype host, const QStringList& hostNames, const QStringList& candidates,
                               const QList<ConnectionTest>& tests) {
    const auto failed = std::ranges::find_if(
        tests, [&](const ConnectionTest& test) { return test.to == host && !test.failure.isEmpty(); });
    if (failed == tests.end()) { // The host opened no listener, so the others had nothing to try.
        return message("bad_address", "It cannot listen on %1. Set the host's address to one of its own.")
            .arg(candidates.join(", "));
    }
    return message("no_address", "%1 cannot reach it at %2: %3. None of its addresses (%4) works for all "
                                 "hosts. Ranks connect directly, on any TCP port: open the firewall between "
                                 "the hosts, or join them in a VPN.")
        .arg(hostNames[failed->from])
        .arg(failed->address)
        .arg(failed->failure)
        .arg(candidates.join(", "));
}

} // namespace

QList<QStringList> addressCandidates(const std::vector<HostSpec>& hosts, const std::vector<HostFacts>& facts) {
    const bool needsNetwork = hosts.size() > 1 && std::ranges::any_of(hosts, &HostSpec::isRemote);
    const QString localAddress = addressSeenBySshHosts(hosts, facts);
    QList<QStringList> candidates;
    for (size_t index = 0; index < hosts.size(); ++index) {
        const HostSpec& host = hosts[index];
        if (!host.address.isEmpty()) {
            candidates.append(QStringList{host.address});
        } else if (!needsNetwork) {
            candidates.append(QStringList{"127.0.0.1"});
        } else {
            const HostFacts& hostFacts = facts.at(index);
            const QString& sshAddress = host.isRemote() ? hostFacts.sshAddress : localAddress;
            candidates.append(likeliestAddressesFirst(hostFacts.addresses, sshAddress));
        }
    }
    return candidates;
}

QStringList pickAddresses(const QStringList& hostNames, const QList<QStringList>& candidates,
                          const QList<ConnectionTest>& tests) {
    QList<QStringList> reachable;
    for (qsizetype host = 0; host < hostNames.size(); ++host) {
        reachable.append(addressesReachedByAll(host, candidates, tests));
        if (reachable.last().isEmpty()) {
            throw HostFailure(hostNames[host], explainUnreachableHost(host, hostNames, candidates[host], tests));
        }
    }
    for (const bool wantsIpv6 : {false, true}) {
        if (const std::optional<QStringList> picked = pickOfOneIpVersion(reachable, wantsIpv6)) {
            return *picked;
        }
    }
    throw HostFailure(hostNames.last(), message("no_address", "Some hosts are reached only over IPv4, and others only "
                                                              "over IPv6. Give them all addresses of one kind."));
}

} // namespace paceline
