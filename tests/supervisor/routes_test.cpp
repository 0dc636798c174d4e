#include "core/network/credentials.h"
#include "core/network/route_planning.h"
#include "core/runs/state/host_links.h"
#include "tests/support/registry.h"

#include <algorithm>
#include <random>

namespace paceline {

class RoutesTest : public QObject {
    Q_OBJECT

    static NetworkPlan planOf(int hostCount, int localHost, const std::set<HostPair>& direct,
                              const std::set<int>& unavailable = {}) {
        NetworkPlan plan{.localHost = localHost};
        for (int host = 0; host < hostCount; ++host) {
            plan.addresses[host] = QStringList{QString("10.0.0.%1").arg(host)};
        }
        plan.routes = planRoutes(plan, direct, unavailable);
        return plan;
    }

    static Route routeBetween(const NetworkPlan& plan, int one, int other) {
        const auto found = std::ranges::find_if(plan.routes, [&](const Route& route) {
            return route.first == std::min(one, other) && route.second == std::max(one, other);
        });
        return found == plan.routes.end() ? Route{.first = -1} : *found;
    }

private Q_SLOTS:
    void anotherHostIsPreferredToThisMachine() {
        const std::set<HostPair> direct = {{0, 1}, {0, 2}, {0, 3}, {1, 3}, {2, 3}};
        QCOMPARE(routeBetween(planOf(4, 0, direct), 1, 2).via, 3);
        QCOMPARE(routeBetween(planOf(4, 0, direct, {3}), 1, 2).via, 0);
        QCOMPARE(routeBetween(planOf(4, launchingMachine, direct, {0, 3}), 1, 2).via, launchingMachine);
    }

    void everyPairGetsARouteThatCanBeBuilt() {
        for (unsigned seed = 0; seed < 500; ++seed) {
            std::mt19937 random(seed);
            const int hostCount = 2 + static_cast<int>(random() % 6);
            const int localHost = random() % 2 == 0 ? launchingMachine : static_cast<int>(random() % 2);
            std::set<HostPair> direct;
            for (int second = 1; second < hostCount; ++second) {
                for (int first = 0; first < second; ++first) {
                    if (random() % 4 < seed % 5) {
                        direct.emplace(first, second);
                    }
                }
            }
            const NetworkPlan plan = planOf(hostCount, localHost, direct);
            QCOMPARE(directPairsOf(plan.routes), direct);
            const std::vector<HostLink> links = linksOf(plan, std::vector<HostSpec>(static_cast<size_t>(hostCount)));
            QCOMPARE(std::ssize(links), hostCount * (hostCount - 1));
            QCOMPARE(stayAwakeNotice(links).has_value(),
                     std::ranges::count(plan.routes, RouteKind::Ssh, &Route::kind) > 0 ||
                         std::ranges::count(plan.routes, std::optional(localHost), &Route::via) > 0);
            for (const Route& route : plan.routes) {
                QVERIFY(route.kind != RouteKind::Ssh || route.first == localHost || route.second == localHost);
                QCOMPARE(route.via.has_value(), route.kind == RouteKind::Forwarded);
                for (const int end : route.via ? QList{route.first, route.second} : QList<int>()) {
                    const Route leg = routeBetween(plan, end, route.via.value_or(-1));
                    QVERIFY(leg.first >= 0 && leg.kind != RouteKind::Forwarded);
                }
            }
        }
    }

    void eachRelayGetsAKeyOfItsOwn() {
        const Credentials one = makeCredentials();
        const Credentials other = makeCredentials();
        QVERIFY(one.key != other.key && one.certificate != other.certificate);
        QVERIFY(one.certificate.startsWith("-----BEGIN CERTIFICATE") && !one.certificate.contains("PRIVATE"));
    }
};

const bool hasRoutesTest = registerTest<RoutesTest>();

} // namespace paceline

#include "routes_test.moc"
