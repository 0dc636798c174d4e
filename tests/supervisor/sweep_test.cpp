// Tests of working with many runs, without launching any: sweeps, the queue's device claims, comparing, sorting and
// cloning.

#include "core/control/queue_claims.h"
#include "core/control/run_management.h"
#include "core/control/sweep.h"
#include "core/runs/summary/comparison.h"
#include "core/support/files.h"
#include "tests/runfile/sample.h"

#include <QDir>
#include <QTemporaryDir>

#include <algorithm>
#include <cmath>

namespace paceline {

class SweepTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;
    int runCount_ = 0;

    /// Makes a run that has an attempt in its journal, but was never launched.
    RunDirectory makeUnlaunchedRun(const RunConfig& config) {
        ++runCount_;
        RunDirectory run = RunDirectory::create(folder_.filePath(QString::number(runCount_)), "trial", config.path);
        journalAttempt(run, {}, config.text, config.settings, {});
        return run;
    }

    static DeviceClaim makeClaim(const QString& host, const QString& machine, const QString& device) {
        DeviceClaim claim{.host = host, .machine = machine};
        if (device != "auto") {
            claim.device = DeviceName::parse(device);
        }
        return claim;
    }

    /// Asks overlaps() in both directions, and counts how often it says yes. The first device is on this machine.
    static int countOverlaps(const QString& firstDevice, const QString& secondDevice,
                             const QString& secondMachine = {}) {
        const DeviceClaim first = makeClaim("a", {}, firstDevice);
        const DeviceClaim second = makeClaim("b", secondMachine, secondDevice);
        return int{first.overlaps(second)} + int{second.overlaps(first)};
    }

private Q_SLOTS:
    void valuesKeepTheirOwnCommas() {
        const QStringList trickyValues = {"0.1",           "it's",        "[1, 2]", "{a: [b, c], d: 'e,]'}",
                                          "'x, ''y'', z'", "\"q\\\",r\"", "a=b"};
        Chance chance;
        for (int trial = 0; trial < 200; ++trial) {
            QStringList values;
            for (int64_t count = chance.from(1, 5); count > 0; --count) {
                values << chance.oneOf(trickyValues);
            }
            values.removeDuplicates();
            const QString separator = trial % 2 == 0 ? "," : " , ";
            QCOMPARE(SweepAxis::parse("a.b=" + values.join(separator)).values, values);
        }
        QVERIFY_THROWS_EXCEPTION(Failure, SweepAxis::parse("a=[1,2"));
    }

    void everyCombinationComesOnceAndInOrder() {
        Chance chance;
        for (int trial = 0; trial < 5; ++trial) {
            // Each axis gets the values from 1 up to at most 3.
            QList<SweepAxis> axes = {{"training.seed", {}}, {"training.epochs", {}}, {"training.batch_size", {}}};
            size_t count = 1;
            for (SweepAxis& axis : axes) {
                for (int64_t value = chance.from(1, 3); value > 0; --value) {
                    axis.values.prepend(QString::number(value));
                }
                count *= static_cast<size_t>(axis.values.size());
            }
            const Sweep sweep = Sweep::over(configOf(sampleWorkload() + "name: it's\n"), axes);
            QVERIFY(sweep.isValid());
            QCOMPARE(sweep.runs.size(), count);

            // Read as the digits of one number, the combinations must rise strictly.
            int64_t previous = 0;
            for (const SweepRun& run : sweep.runs) {
                const TrainingSettings& training = run.config.settings.training;
                const int64_t combination =
                    100 * training.seed + 10 * training.epochs.value_or(0) + training.batchSize.value_or(0);
                QVERIFY(previous < combination);
                previous = combination;
                QCOMPARE(run.config.settings.name, "it's " + run.label);
            }
        }
    }

    void devicesOverlapAsDocumented() {
        using DevicePairs = std::vector<std::pair<QString, QString>>;
        const DevicePairs overlapping = {
            {"cuda:0", "cuda:0"}, {"cpu", "cpu:3"}, {"cpu:0-2", "cpu:2-3"}, {"auto", "cuda:1"}, {"auto", "cpu"}};
        for (const auto& [first, second] : overlapping) {
            QCOMPARE(countOverlaps(first, second), 2);
            QCOMPARE(countOverlaps(first, second, "attic 22"), 0);
        }
        const DevicePairs separate = {{"cuda:0", "cuda:1"}, {"cuda:0", "cpu"}, {"cpu:0-1", "cpu:2-3"}};
        for (const auto& [first, second] : separate) {
            QCOMPARE(countOverlaps(first, second), 0);
        }
    }

    void aComparisonShowsWhoSharesASecretButNotTheSecret() {
        std::vector<ListedRun> runs;
        RunLister lister;
        for (const QString token : {"hunter2", "swordfish", "hunter2"}) {
            const QString env = "{TOKEN: " + token + ", SAME: hunter2}";
            const RunConfig config =
                configOf(sampleWorkload(), {"workload.runtime.env=" + env, "cluster.hosts=[{env: " + env + "}]"});
            runs.push_back(lister.describe(makeUnlaunchedRun(config)));
        }
        const Comparison comparison(runs);
        QCOMPARE(comparison.titles.size(), 3);
        QCOMPARE(comparison.settings.size(), 2);
        QCOMPARE(comparison.settings[0].label, "cluster.hosts[0].env.TOKEN");
        for (const Comparison::Row& row : comparison.settings) {
            QCOMPARE(row.cells, QStringList({"hidden 1", "hidden 2", "hidden 1"}));
        }
        QVERIFY(!QJsonDocument(comparison.toJson()).toJson().contains("hunter2"));
    }

    void runsWithoutTheFigureSortLastEitherWay() {
        const RunDirectory directory = makeUnlaunchedRun(configOf(sampleWorkload()));
        Chance chance;
        std::vector<ListedRun> runs(50, ListedRun(directory));
        for (ListedRun& run : runs) {
            run.loss = chance.oneOf(std::array<Figure, 4>{chance.unit(), qQNaN(), qInf(), std::nullopt});
        }
        const auto hasLoss = [](const ListedRun& run) { return !std::isnan(run.loss.value_or(qQNaN())); };
        for (const bool descending : {false, true}) {
            sortRuns(runs, RunOrder::Loss, descending);
            QVERIFY(std::ranges::is_partitioned(runs, hasLoss));

            const auto firstWithoutLoss = std::ranges::partition_point(runs, hasLoss);
            const auto sortKey = [&](const ListedRun& run) { return (descending ? -1 : 1) * run.loss.value_or(0); };
            QVERIFY(std::ranges::is_sorted(runs.begin(), firstWithoutLoss, {}, sortKey));
        }
    }

    void aCloneElsewhereKeepsItsCodeAndInterpreter() {
        QVERIFY(QDir(folder_.path()).mkpath("project/lib"));
        QVERIFY(QDir(folder_.path()).mkpath("far"));
        writeFile(folder_.filePath("project/train.py"), "");
        for (const QString workload : {"script: {path: train.py}\n  runtime: {python_executable: env/python}",
                                       "runtime: {workload_factory: 'a:B'}",
                                       "runtime: {workload_factory: 'a:B', module_search_roots: [lib, .]}"}) {
            const RunConfig config =
                readRunConfig("# Mine\nworkload:\n  " + workload + "\n", folder_.filePath("project/a.yaml"));
            QVERIFY2(config.isValid(), qPrintable(problemsOf(config)));

            const RunDirectory run = makeUnlaunchedRun(config);
            const QString file = cloneRun(run, folder_.filePath("far/" + run.folderName() + ".yaml"));
            const RunConfig clone = readRunConfig(readRunFile(file).text, file);
            QVERIFY2(clone.isValid() && clone.text.startsWith("# Mine"), qPrintable(clone.text));
            for (const QString key :
                 {"name", "cluster", "output", "workload.script", "workload.runtime.module_search_roots"}) {
                QCOMPARE(valueAt(clone.settings.json, key), valueAt(config.settings.json, key));
            }
        }
    }
};

const bool hasSweepTest = registerTest<SweepTest>();

} // namespace paceline

#include "sweep_test.moc"
