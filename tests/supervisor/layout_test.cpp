// Tests how ranks are placed on the hosts' devices. The hosts' facts are made up, so no host is contacted.

#include "core/hosts/layout.h"
#include "tests/runfile/sample.h"

namespace paceline {

/// planLayout() chooses the devices, cores and backend, and refuses hosts that don't fit.
class LayoutTest : public QObject {
    Q_OBJECT

    /// Both arguments are YAML: the list `cluster.hosts`, and the section `ddp`.
    static Settings settingsWith(const QString& hosts, const QString& ddp = {}) {
        const QString ddpLine = ddp.isEmpty() ? QString() : "ddp: " + ddp;
        return configOf(sampleWorkload() + "cluster: {hosts: " + hosts + "}\n" + ddpLine).settings;
    }

    /// A machine with four cores and two GPUs, of which the first is busy. Their UUIDs are GPU-IDa and GPU-IDb.
    static HostFacts machine(const QString& id, const QString& torch = "2.9.1") {
        HostFacts facts;
        facts.bootId = id;
        facts.cores = {0, 1, 2, 3};
        facts.gpus = {{.index = 0, .uuid = "GPU-" + id + "a", .name = "A", .busy = true},
                      {.index = 1, .uuid = "GPU-" + id + "b", .name = "B", .busy = false}};
        facts.torch = torch;
        facts.cuda = "12.8";
        return facts;
    }

    /// The code of the Failure that planLayout() throws. It is empty if there is none.
    static QString refusalCode(const QString& hosts, const std::vector<HostFacts>& facts) {
        try {
            planLayout(settingsWith(hosts), facts, {});
        } catch (const Failure& failure) {
            return QString::fromStdString(failure.reason().code);
        }
        return {};
    }

private Q_SLOTS:
    void freeGpusBecomeNcclRanksByUuid() {
        const Settings settings = settingsWith("[{name: a}, {ssh: b, devices: ['cuda:0', 'cuda:1']}]");
        const std::vector<HostFacts> facts = {machine("a"), machine("b", "2.9.0+cu128")};
        const Layout layout = planLayout(settings, facts, {});
        QCOMPARE(layout.backend, Backend::Nccl);
        QCOMPARE(layout.globalBatch, 96);
        QCOMPARE(layout.ranks.at(0).gpu, "GPU-ab");
        QCOMPARE(layout.ranks.at(1).gpu, "GPU-ba");
        QCOMPARE(layout.ranks.at(2).cores, std::vector({2, 3}));
        QCOMPARE(planLayout(settings, facts, {.globalBatch = 10}).globalBatch, 10);
    }

    void hostsThatAreOneMachineDivideItsCores() {
        const Settings settings = settingsWith("[{devices: [cpu]}, {ssh: b, devices: [cpu]}]");
        const Layout layout = planLayout(settings, {machine("a"), machine("a")}, {});
        QCOMPARE(layout.ranks.at(1).cores, std::vector({2, 3}));
    }

    void ranksWithoutAGpuOfTheirOwnGoThroughHostMemory() {
        const auto backendFor = [](const QString& devices, const QString& ddp = {}) {
            return planLayout(settingsWith("[{devices: " + devices + "}]", ddp), {machine("a")}, {}).backend;
        };
        QCOMPARE(backendFor("['cuda:0', cpu]"), Backend::Gloo);
        QCOMPARE(backendFor("['cuda:0', 'cuda:0']"), Backend::Gloo);
        QCOMPARE(backendFor("['cuda:0', 'cuda:1']", "{mode: cpu-cadence}"), Backend::Gloo);
        QCOMPARE(backendFor("['cuda:0', 'cuda:1']", "{policy: async}"), Backend::Nccl);
    }

    void aHostWithAnUnsuitablePyTorchIsRefused() {
        const QString twoHosts = "[{name: a}, {ssh: b}]";
        QCOMPARE(refusalCode(twoHosts, {machine("a"), machine("b", "2.10.0")}), "torch_differs");
        HostFacts cpuBuild = machine("b");
        cpuBuild.cuda.clear();
        QCOMPARE(refusalCode(twoHosts, {machine("a"), cpuBuild}), "no_cuda");
    }
};

const bool hasLayoutTest = registerTest<LayoutTest>();

} // namespace paceline

#include "layout_test.moc"
