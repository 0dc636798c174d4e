#include "core/preflight/link_speeds.h"

#include "core/hosts/host_failure.h"
#include "core/network/network_builder.h"
#include "core/runs/state/incident.h"

#include <map>

namespace paceline {
namespace {

/// Reaches the hosts one after the other, on the caller's thread. A host's index is its place among the logins.
class LoggedInHosts : public NetworkHosts {
public:
    explicit LoggedInHosts(const std::vector<HostLogin>& logins) : logins_(logins) {}

    std::map<int, std::any> run(const std::set<int>& hosts, const Task& task) override {
        std::map<int, std::any> results;
        for (const int host : hosts) {
            try {
                results[host] = task(host, agentOf(host));
            } catch (const Failure& failure) {
                throw HostFailure(specOf(host).name, failure.reason());
            }
        }
        return results;
    }

    SshTunnel& tunnelTo(int host, const NetworkPlan& plan) override {
        const NetworkPlace local{.network = plan.id, .host = plan.localHost};
        const NetworkPlace remote{.network = plan.id, .host = host};
        return tunnels_.try_emplace(host, specOf(host).ssh, loginOf(host).access, local, remote).first->second;
    }

    HostSpec specOf(int host) override { return host == launchingMachine ? HostSpec() : loginOf(host).host; }
    QString sshConfigOf(int host) override { return loginOf(host).access.sshConfig; }

    /// It logs in on first use.
    Agent& agentOf(int host) { return agents_.try_emplace(host, specOf(host), loginOf(host).access).first->second; }

private:
    /// This machine needs no login, so any host's Access serves to cancel its calls.
    [[nodiscard]] const HostLogin& loginOf(int host) const {
        return logins_.at(host == launchingMachine ? 0 : static_cast<size_t>(host));
    }

    const std::vector<HostLogin>& logins_;
    std::map<int, Agent> agents_; ///< The relays end by themselves once these have.
    std::map<int, SshTunnel> tunnels_;
};

} // namespace

void measureLinkSpeeds(const std::vector<HostLogin>& logins, const std::function<void(const LinkSpeed&)>& onSpeed) {
    LoggedInHosts hosts(logins);
    std::vector<HostSpec> specs;
    std::map<int, HostFacts> facts;
    for (int host = 0; host < std::ssize(logins); ++host) {
        specs.push_back(hosts.specOf(host));
        try {
            const MachineFacts machine = hosts.agentOf(host).call(MachineRequest{});
            static_cast<MachineFacts&>(facts[host]) = machine;
        } catch (const Failure& failure) {
            for (int other = 0; other < std::ssize(logins); ++other) {
                if (other != host) {
                    onSpeed({.from = host, .to = other, .failure = failure.reason()});
                    onSpeed({.from = other, .to = host, .failure = failure.reason()});
                }
            }
        }
    }

    NetworkBuilder builder(hosts);
    try {
        builder.connect(facts);
    } catch (const HostFailure& failure) {
        throw Failure(messageAboutHost(failure.host, failure.reason()));
    }
    // linksOf() has both directions of each route, in the order of the routes.
    const std::vector<HostLink> links = linksOf(builder.plan(), specs);
    auto link = links.begin();
    for (const Route& route : builder.plan().routes) {
        if (route.second == launchingMachine) {
            continue;
        }
        for (const auto& [from, to] : {HostPair(route.first, route.second), HostPair(route.second, route.first)}) {
            const ConnectionResult result = builder.measure(from, to);
            LinkSpeed speed{.from = from, .to = to, .link = *link};
            speed.link.bytesPerSecond = result.bytesPerSecond;
            if (!result.bytesPerSecond) {
                speed.failure = message("no_link", "The link failed while it was measured: %1").arg(result.failure);
            }
            onSpeed(speed);
            ++link;
        }
    }
}

} // namespace paceline
