#include "core/preflight/link_speeds.h"

#include "core/hosts/addresses.h"
#include "core/hosts/agent.h"

#include <map>

namespace paceline {
namespace {

/// For how long data is sent over each link.
constexpr double linkTimingSeconds = 0.25;

Message explainMissingLink(const QStringList& candidates, const QString& firstFailure) {
    if (firstFailure.isEmpty()) { // The receiver opened no listener, so the sender had nothing to try.
        return message("bad_address", "It cannot listen on %1. Set the host's address to one of its own.")
            .arg(candidates.join(", "));
    }
    return message("no_link", "None of its addresses (%1) is reached: %2. Ranks connect directly, on any "
                              "TCP port: open the firewall between the hosts, or join them in a VPN.")
        .arg(candidates.join(", "))
        .arg(firstFailure);
}

/// Returns the bytes per second to the first of the receiver's `candidates` that works. Throws a Failure if none does.
double measureLinkBandwidth(Agent& sender, Agent& receiver, const QStringList& candidates) {
    QString firstFailure;
    // As at a launch, the receiver listens on its other addresses only if the likeliest one fails.
    for (const QStringList& addresses : {candidates.mid(0, 1), candidates.mid(1)}) {
        const std::vector<TestListener> listeners =
            receiver.call(OpenListenersRequest{.addresses = addresses}).listeners;
        const std::vector<ConnectionResult> connections =
            sender.call(TestConnectionsRequest{.listeners = listeners}).results;
        for (size_t index = 0; index < connections.size(); ++index) {
            ConnectionResult result = connections[index];
            if (result.failure.isEmpty()) {
                const TestConnectionsRequest timed{.listeners = {listeners.at(index)},
                                                   .sendSeconds = linkTimingSeconds};
                result = sender.call(timed).results.at(0);
            }
            if (result.bytesPerSecond) {
                return *result.bytesPerSecond;
            }
            if (firstFailure.isEmpty()) {
                firstFailure = result.failure;
            }
        }
    }
    throw Failure(explainMissingLink(candidates, firstFailure));
}

/// Logs in to some hosts, and then measures the links between them on request.
class LinkMeter {
public:
    explicit LinkMeter(const std::vector<HostLogin>& logins) {
        std::vector<HostSpec> hosts;
        std::vector<HostFacts> facts(logins.size());
        for (size_t index = 0; index < logins.size(); ++index) {
            hosts.push_back(logins[index].host);
            static_cast<MachineFacts&>(facts[index]) = logIn(static_cast<qsizetype>(index), logins[index]);
        }
        candidates_ = addressCandidates(hosts, facts);
    }

    LinkSpeed measure(qsizetype from, qsizetype to) {
        for (const qsizetype host : {from, to}) {
            if (loginFailures_.contains(host)) {
                return {.from = from, .to = to, .failure = loginFailures_.at(host)};
            }
        }
        try {
            const double bytesPerSecond = measureLinkBandwidth(agents_.at(from), agents_.at(to), candidates_[to]);
            return {.from = from, .to = to, .bytesPerSecond = bytesPerSecond};
        } catch (const Failure& failure) {
            return {.from = from, .to = to, .failure = failure.reason()};
        }
    }

private:
    /// Logs in, and returns the host's facts. If that fails, it remembers why, and returns blank facts.
    MachineFacts logIn(qsizetype index, const HostLogin& login) {
        try {
            agents_.try_emplace(index, login.host, login.access);
            return agents_.at(index).call(MachineRequest{});
        } catch (const Failure& failure) {
            loginFailures_[index] = failure.reason();
            return {};
        }
    }

    // All of these are keyed by the host's index.
    std::map<qsizetype, Agent> agents_;
    std::map<qsizetype, Message> loginFailures_;
    QList<QStringList> candidates_; ///< The addresses to try.
};

} // namespace

void measureLinkSpeeds(const std::vector<HostLogin>& logins, const std::function<void(const LinkSpeed&)>& onSpeed) {
    LinkMeter meter(logins);
    for (qsizetype from = 0; from < std::ssize(logins); ++from) {
        for (qsizetype to = 0; to < std::ssize(logins); ++to) {
            if (from != to) {
                onSpeed(meter.measure(from, to));
            }
        }
    }
}

} // namespace paceline
