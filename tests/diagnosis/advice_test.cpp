#include "core/runfile/fields/field.h"
#include "core/supervisor/stall_monitor.h"
#include "tests/diagnosis/made_run.h"
#include "tests/supervisor/ranks.h"

#include <QFileInfo>
#include <QJsonDocument>

#include <set>

namespace paceline {

/// A remedy must be one that the run's backend, hosts and kind of workload allow.
class AdviceTest : public QObject {
    Q_OBJECT

    static constexpr const char* script = R"({"workload": {"script": {"path": "train.py"}}})";

    static QString remedyOf(const MadeRun& run) {
        const std::vector<Diagnosis> all = diagnose(run.data);
        return all.empty() ? QString() : wording(all.front().remedy);
    }

    static void stall(MadeRun& run) {
        run.wait(20);
        run.incident("stalled", {}, message("stalled", "%1").arg(20));
    }

private Q_SLOTS:
    void aStallsRemedyFollowsTheBackendAndTheHosts() {
        for (const auto& [settings, network, peerToPeer] :
             {std::tuple(R"({"made_ranks_per_host": 4})", false, false),
              {R"({"made_ranks_per_host": 2})", true, false},
              {R"({"made_backend": "nccl"})", true, false},
              {R"({"made_backend": "nccl", "made_ranks_per_host": 2})", true, true},
              {R"({"made_backend": "nccl", "made_ranks_per_host": 4})", false, true},
              {R"({"made_backend": "nccl", "made_ranks_per_host": 2, "workload.runtime.env.NCCL_P2P_DISABLE": "1"})",
               true, false}}) {
            MadeRun run(4, settings);
            run.train(40);
            stall(run);
            QCOMPARE(run.verdict(), peerToPeer ? "hang/collective workload.runtime.env=" : "hang/collective");
            QCOMPARE(remedyOf(run).contains("network"), network);
            QCOMPARE(remedyOf(run).contains("NCCL"), peerToPeer);
        }
    }

    void theWaitForAStoppedRankIsNoStall() {
        MadeRun run(2, R"({"made_ranks_per_host": 2})");
        run.train(40);
        run.wait(30);
        run.incident("rank_silent", 0, message("rank_silent", "%1").arg(30));
        run.incident("stalled", {}, message("stalled", "%1").arg(20));
        run.train(10);
        QCOMPARE(run.verdict(), "hang/silent 0 cluster.dead_after= past");
        QVERIFY(!remedyOf(run).contains("cut off"));
        stall(run);
        QCOMPARE(run.verdict(), "hang/collective");
    }

    void theSupervisorReportsNoStallJustAfterALoss() {
        const QTemporaryDir folder;
        const RunDirectory run = RunDirectory::create(folder.filePath("run"), "run", {});
        EventLog log(run, 0);
        RunState state;
        state.ranks = ranksInTraining(2);
        state.ranks[0].lost = true;
        state.ranks[1].heartbeat.waitingSince = 970;
        state.losses.push_back({0, 1000, 0});
        StallMonitor watch(run, state, log);
        const auto isStalledAt = [&](double seconds) {
            state.seconds = seconds;
            watch.review();
            return QFileInfo::exists(run.journal()) && readFile(run.journal()).contains("stalled");
        };
        QVERIFY(!isStalledAt(1001));
        QVERIFY(isStalledAt(1025));
    }

    void aScriptsLoaderDecidesTheRemedyForItsData() {
        for (const auto& [workers, words] : {std::pair(-1, "have a DataLoader"), {2, "Raise"}, {8, "no free core"}}) {
            MadeRun run(1, script);
            if (workers >= 0) {
                run.tell({{"type", "loader"}, {"workers", workers}}, 0);
            }
            run.costs[0].loading = 0.01;
            run.train(40);
            QVERIFY2(remedyOf(run).contains(words), qPrintable(remedyOf(run)));
        }
    }

    void theFirstStepIsNoFaultOfTheRate() {
        for (const char* settings : {"{}", script}) {
            MadeRun run(1, settings);
            run.loss = [](qint64) { return qQNaN(); };
            run.train(1);
            QCOMPARE(run.verdict(), "blow_up/not_finite");
            QVERIFY(!remedyOf(run).contains("lower"));
        }
    }

    void drawnTroublesGetOnlyAdviceThatApplies() {
        Chance chance;
        std::set<QString> kinds;
        for (int trial = 0; trial < 300; ++trial) {
            const auto ranks = static_cast<int>(chance.from(1, 4));
            const auto perHost = static_cast<int>(chance.from(1, 4));
            const bool isScript = chance.from(0, 2) == 0;
            QJsonObject settings =
                jsonOf(isScript ? script
                                : chance.oneOf(std::array{"{}", R"({"ddp.mode": "sync"})",
                                                          R"({"made_layout": {"replicas": [[0, 1]]}})",
                                                          R"({"workload": {"model": {"layers": []}}})",
                                                          R"({"ddp.policy": "async", "ddp.compression": "bf16"})"}));
            settings["made_ranks_per_host"] = perHost;
            MadeRun run(ranks, QJsonDocument(settings).toJson());
            run.costs[0].computing *= chance.oneOf(std::array{1, 4});
            run.costs[0].loading *= chance.oneOf(std::array{1, 200});
            run.transferSeconds = chance.oneOf(std::array{0.005, 3.0});
            run.train(40);
            run.loss = [](qint64) { return 1e6; };
            run.train(chance.oneOf(std::array{1, 25}));
            if (isScript) {
                run.wait(chance.oneOf(std::array{0, 60}));
            } else if (ranks > 1 && chance.from(0, 1) == 0) {
                stall(run);
            }
            QStringList impossible = {"NCCL", "GPU"};
            impossible += ranks <= perHost ? QStringList{"network", "on one host", "fewer hosts"} : QStringList();
            impossible += ranks == 1 ? QStringList{"all ranks", "others"} : QStringList();
            impossible += isScript ? QStringList{"ddp.", "training."} : QStringList{"script"};
            impossible += settings.contains("ddp.mode") ? QStringList{"ddp.policy"} : QStringList();
            for (const Diagnosis& one : diagnose(run.data)) {
                const QString remedy = wording(one.remedy);
                kinds.insert(one.kind);
                QVERIFY2(std::ranges::none_of(impossible, [&](const QString& word) { return remedy.contains(word); }),
                         qPrintable(QString("%1: %2").arg(trial).arg(remedy)));
                QVERIFY2(one.setting.isEmpty() ||
                             findField(splitKey(one.setting))->serves(workloadKind(run.data.settings())),
                         qPrintable(remedy));
            }
        }
        QCOMPARE(kinds, (std::set<QString>{"blow_up", "data", "hang", "link", "straggler"}));
    }
};

const bool hasAdviceTest = registerTest<AdviceTest>();

} // namespace paceline

#include "advice_test.moc"
