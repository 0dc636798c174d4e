#pragma once

// Chooses the IP address that each host uses for training traffic.
//
// The caller gets each host's candidates, lets the hosts try to connect to each other at those addresses, and passes
// the results to pickAddresses(). All lists here have one item for each host, in the same order.

#include "core/contract/host_facts.h"
#include "core/contract/host_spec.h"
#include "core/hosts/host_failure.h"

namespace paceline {

/// The addresses worth trying for each host, the likeliest first. A host's `address` setting is its only candidate.
/// If the ranks need no network, every host gets the loopback address alone.
QList<QStringList> addressCandidates(const std::vector<HostSpec>& hosts, const std::vector<HostFacts>& facts);

/// One host's attempt to connect to another host's test listener.
struct ConnectionTest {
    qsizetype from = 0;
    qsizetype to = 0;
    QString address = {};
    QString failure = {}; ///< It is empty if the connection succeeded.
};

/// For each host, the first of its candidates that all other hosts reached. The addresses are all IPv4 or all IPv6,
/// because Gloo can't mix the two. Throws a HostFailure if there is no such choice.
QStringList pickAddresses(const QStringList& hostNames, const QList<QStringList>& candidates,
                          const QList<ConnectionTest>& tests);

} // namespace paceline
