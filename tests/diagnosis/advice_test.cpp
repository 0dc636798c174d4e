// Checks that a diagnosis proposes only remedies that the run's backend, hosts and kind of workload allow.

#include "core/runfile/fields/field.h"
#include "core/supervisor/stall_monitor.h"
#include "core/support/wording.h"
#include "tests/diagnosis/synthetic_run.h"
#include "tests/supervisor/ranks.h"

#include <QFileInfo>

#include <set>

namespace paceline {

class AdviceTest : public QObject {
    Q_OBJECT

    static constexpr const char* script = R"({"workload": {"script": {"path": "train.py"}}})";

    /// The shape of a run, as far as it decides which remedies make sense.
    struct Setup {
        int ranks = 1;
        const char* settings = "{}";
        SyntheticCluster cluster = {};
        bool isScript = false;
    };

    static QString topRemedy(const SyntheticRun& run) {
        const std::vector<Diagnosis> diagnoses = diagnose(run.data);
        return diagnoses.empty() ? QString() : wording(diagnoses.front().remedy);
    }

    /// Keeps all ranks in one collective until the supervisor reports that.
    static void stall(SyntheticRun& run) {
        run.wait(20);
        run.addIncident("stalled", {}, message("stalled", "%1").arg(20));
    }

    static Setup randomSetup(Chance& chance) {
        const auto ranks = static_cast<int>(chance.from(1, 4));
        const auto ranksPerHost = static_cast<int>(chance.from(1, 4));
        Setup setup{.settings = script, .isScript = true};
        if (chance.from(0, 2) != 0) {
            setup = chance.oneOf(std::array{
                Setup{}, Setup{.settings = R"({"ddp.mode": "sync"})"}, Setup{.cluster = {.isModelParallel = true}},
                Setup{.settings = R"({"workload": {"model": {"layers": []}}})"},
                Setup{.settings = R"({"ddp.policy": "async", "ddp.compression": "bf16"})"}});
        }
        setup.ranks = ranks;
        setup.cluster.ranksPerHost = ranksPerHost;
        return setup;
    }

    /// Each fault may or may not be planted: a slow device, slow loading, a slow link, a growing loss, and a hang.
    static void trainWithRandomFaults(SyntheticRun& run, const Setup& setup, Chance& chance) {
        run.costs[0].computing *= chance.oneOf(std::array{1, 4});
        run.costs[0].loading *= chance.oneOf(std::array{1, 200});
        run.allReduceSeconds = chance.oneOf(std::array{0.005, 3.0});
        run.train(40);
        run.loss = [](qint64) { return 1e6; };
        run.train(chance.oneOf(std::array{1, 25}));
        if (setup.isScript) {
            run.wait(chance.oneOf(std::array{0, 60}));
        } else if (setup.ranks > 1 && chance.from(0, 1) == 0) {
            stall(run);
        }
    }

    /// The words that no remedy for such a run may contain.
    static QStringList inapplicableWords(const Setup& setup, const Settings& settings) {
        QStringList words = {"NCCL", "GPU"};
        if (setup.ranks <= setup.cluster.ranksPerHost) {
            words += QStringList{"network", "on one host", "fewer hosts"};
        }
        if (setup.ranks == 1) {
            words += QStringList{"all ranks", "others"};
        }
        words += setup.isScript ? QStringList{"ddp.", "training."} : QStringList{"script"};
        if (!settings.ddp.mode.isEmpty()) {
            words += "ddp.policy";
        }
        return words;
    }

private Q_SLOTS:
    void aStallsRemedyFollowsTheBackendAndTheHosts() {
        struct Case {
            SyntheticCluster cluster = {};
            const char* settings = "{}";
            bool blamesNetwork = false;
            bool blamesPeerToPeer = false;
        };
        const std::vector<Case> cases = {
            {.cluster = {.ranksPerHost = 4}},
            {.cluster = {.ranksPerHost = 2}, .blamesNetwork = true},
            {.cluster = {.backend = Backend::Nccl}, .blamesNetwork = true},
            {.cluster = {.ranksPerHost = 2, .backend = Backend::Nccl}, .blamesNetwork = true, .blamesPeerToPeer = true},
            {.cluster = {.ranksPerHost = 4, .backend = Backend::Nccl}, .blamesPeerToPeer = true},
            {.cluster = {.ranksPerHost = 2, .backend = Backend::Nccl},
             .settings = R"({"workload.runtime.env.NCCL_P2P_DISABLE": "1"})",
             .blamesNetwork = true}};
        for (const Case& expected : cases) {
            SyntheticRun run(4, expected.settings, expected.cluster);
            run.train(40);
            stall(run);
            QCOMPARE(run.findings(),
                     expected.blamesPeerToPeer ? "hang/collective workload.runtime.env=" : "hang/collective");
            QCOMPARE(topRemedy(run).contains("network"), expected.blamesNetwork);
            QCOMPARE(topRemedy(run).contains("NCCL"), expected.blamesPeerToPeer);
        }
    }

    void theWaitForASilentRankIsNoStall() {
        SyntheticRun run(2, "{}", {.ranksPerHost = 2});
        run.train(40);
        run.wait(30);
        run.addIncident("rank_silent", 0, message("rank_silent", "%1").arg(30));
        run.addIncident("stalled", {}, message("stalled", "%1").arg(20));
        run.train(10);
        QCOMPARE(run.findings(), "hang/silent 0 cluster.dead_after= past");
        QVERIFY(!topRemedy(run).contains("cut off"));
        stall(run);
        QCOMPARE(run.findings(), "hang/collective");
    }

    void theSupervisorReportsNoStallJustAfterLosingARank() {
        const QTemporaryDir folder;
        const RunDirectory run = RunDirectory::create(folder.filePath("run"), "run", {});
        SupervisorJournal log(run, 0);
        RunState state;
        state.ranks = ranksInTraining(2);
        state.ranks[0].lost = true;
        state.ranks[1].heartbeat.waitingSince = 970;
        state.rankLosses.push_back({.rank = 0, .seconds = 1000});
        StallMonitor monitor(run, state, log);
        const auto reportsStallAt = [&](double seconds) {
            state.seconds = seconds;
            monitor.review();
            return QFileInfo::exists(run.journal()) && readFile(run.journal()).contains("stalled");
        };
        QVERIFY(!reportsStallAt(1001));
        QVERIFY(reportsStallAt(1025));
    }

    void aScriptsLoaderDecidesTheRemedyForItsData() {
        using Case = std::pair<std::optional<int>, const char*>;
        for (const auto& [workers, words] :
             {Case{std::nullopt, "have a DataLoader"}, Case{2, "Raise"}, Case{8, "no free core"}}) {
            SyntheticRun run(1, script);
            if (workers) {
                run.addRankEvent(0, ScriptLoaderEvent{.workers = *workers});
            }
            run.costs[0].loading = 0.01;
            run.train(40);
            QVERIFY2(topRemedy(run).contains(words), qPrintable(topRemedy(run)));
        }
    }

    void theLearningRateIsNotBlamedForTheFirstStep() {
        for (const char* settings : {"{}", script}) {
            SyntheticRun run(1, settings);
            run.loss = [](qint64) { return qQNaN(); };
            run.train(1);
            QCOMPARE(run.findings(), "blow_up/not_finite");
            QVERIFY(!topRemedy(run).contains("lower"));
        }
    }

    void randomFaultsGetOnlyAdviceThatApplies() {
        Chance chance;
        std::set<QString> kindsSeen;
        for (int trial = 0; trial < 300; ++trial) {
            const Setup setup = randomSetup(chance);
            SyntheticRun run(setup.ranks, setup.settings, setup.cluster);
            trainWithRandomFaults(run, setup, chance);
            const Settings& settings = run.data.settings();
            for (const Diagnosis& diagnosis : diagnose(run.data)) {
                kindsSeen.insert(diagnosis.kind);
                const QString remedy = wording(diagnosis.remedy);
                for (const QString& word : inapplicableWords(setup, settings)) {
                    QVERIFY2(!remedy.contains(word), qPrintable(QString("%1: %2").arg(trial).arg(remedy)));
                }
                QVERIFY2(diagnosis.setting.isEmpty() ||
                             findField(splitKey(diagnosis.setting))->appliesTo(settings.workloadKind()),
                         qPrintable(remedy));
            }
        }
        QCOMPARE(kindsSeen, (std::set<QString>{"blow_up", "data", "hang", "link", "straggler"}));
    }
};

const bool hasAdviceTest = registerTest<AdviceTest>();

} // namespace paceline

#include "advice_test.moc"
