#include "core/control/queue_claims.h"
#include "core/control/run_management.h"
#include "core/control/sweep.h"
#include "core/runs/summary/comparison.h"
#include "core/support/files.h"
#include "tests/runfile/sample.h"

#include <QTemporaryDir>

namespace paceline {

class SweepTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;
    int made_ = 0;

    /// One that was never launched.
    RunDirectory runOf(const RunConfig& config) {
        RunDirectory run = RunDirectory::create(folder_.filePath(QString::number(++made_)), "trial", config.path);
        journalAttempt(run, {}, config.text, config.settings, {});
        return run;
    }

private Q_SLOTS:
    void valuesKeepTheirOwnCommas() {
        const QStringList pieces = {"0.1",           "it's",        "[1, 2]", "{a: [b, c], d: 'e,]'}",
                                    "'x, ''y'', z'", "\"q\\\",r\"", "a=b"};
        Chance chance;
        for (int round = 0; round < 200; ++round) {
            QStringList values;
            for (int64_t count = chance.from(1, 5); count > 0; --count) {
                values << chance.oneOf(pieces);
            }
            values.removeDuplicates();
            QCOMPARE(SweepAxis::parse("a.b=" + values.join(round % 2 == 0 ? "," : " , ")).values, values);
        }
        QVERIFY_THROWS_EXCEPTION(Failure, SweepAxis::parse("a=[1,2"));
    }

    void everyCombinationComesOnceAndInOrder() {
        Chance chance;
        for (int round = 0; round < 5; ++round) {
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
            int before = 0;
            for (const SweepRun& run : sweep.runs) {
                const QJsonValue training = run.config.settings["training"];
                const int digits =
                    100 * training["seed"].toInt() + 10 * training["epochs"].toInt() + training["batch_size"].toInt();
                QVERIFY(std::exchange(before, digits) < digits);
                QCOMPARE(run.config.settings["name"].toString(), "it's " + run.label);
            }
        }
    }

    void devicesOverlapAsDocumented() {
        const auto overlap = [](const QString& one, const QString& other, const QString& machine = {}) {
            const auto deviceOf = [](const QString& text) {
                return text == "auto" ? std::nullopt : std::optional(DeviceName::parse(text));
            };
            const DeviceClaim first{"a", {}, deviceOf(one)};
            const DeviceClaim second{"b", machine, deviceOf(other)};
            return int{first.overlaps(second)} + int{second.overlaps(first)};
        };
        for (const auto& [one, other] : {std::pair("cuda:0", "cuda:0"),
                                         {"cpu", "cpu:3"},
                                         {"cpu:0-2", "cpu:2-3"},
                                         {"auto", "cuda:1"},
                                         {"auto", "cpu"}}) {
            QCOMPARE(overlap(one, other), 2);
            QCOMPARE(overlap(one, other, "attic 22"), 0);
        }
        for (const auto& [one, other] : {std::pair("cuda:0", "cuda:1"), {"cuda:0", "cpu"}, {"cpu:0-1", "cpu:2-3"}}) {
            QCOMPARE(overlap(one, other), 0);
        }
    }

    void aComparisonShowsWhoSharesASecretButNotTheSecret() {
        std::vector<ListedRun> runs;
        RunLister lister;
        for (const QString token : {"hunter2", "swordfish", "hunter2"}) {
            const QString env = "{TOKEN: " + token + ", SAME: hunter2}";
            runs.push_back(lister.describe(runOf(
                configOf(sampleWorkload(), {"workload.runtime.env=" + env, "cluster.hosts=[{env: " + env + "}]"}))));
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
        const RunDirectory directory = runOf(configOf(sampleWorkload()));
        Chance chance;
        std::vector<ListedRun> runs(50, ListedRun(directory));
        for (ListedRun& run : runs) {
            run.loss = chance.oneOf(std::array<Figure, 4>{chance.unit(), qQNaN(), qInf(), std::nullopt});
        }
        for (const bool descending : {false, true}) {
            sortRuns(runs, RunOrder::Loss, descending);
            const auto known = [](const ListedRun& run) { return !std::isnan(run.loss.value_or(qQNaN())); };
            QVERIFY(std::ranges::is_partitioned(runs, known));
            QVERIFY(std::ranges::is_sorted(
                runs.begin(), std::ranges::partition_point(runs, known), {},
                [&](const ListedRun& run) { return (descending ? -1 : 1) * run.loss.value_or(0); }));
        }
    }

    void aCloneElsewhereKeepsItsCodeAndInterpreter() {
        QVERIFY(QDir(folder_.path()).mkpath("project/lib") && QDir(folder_.path()).mkpath("far"));
        writeFile(folder_.filePath("project/train.py"), "");
        for (const QString workload : {"script: {path: train.py}\n  runtime: {python_executable: env/python}",
                                       "runtime: {workload_factory: 'a:B'}",
                                       "runtime: {workload_factory: 'a:B', module_search_roots: [lib, .]}"}) {
            const RunConfig config =
                readRunConfig("# Mine\nworkload:\n  " + workload + "\n", folder_.filePath("project/a.yaml"));
            QVERIFY2(config.isValid(), qPrintable(problemsOf(config)));
            const QString file = cloneRun(runOf(config), folder_.filePath(QString("far/%1.yaml").arg(made_ + 1000)));
            RunConfig clone = readRunConfig(readRunFile(file).text, file);
            QVERIFY2(clone.isValid() && clone.text.startsWith("# Mine"), qPrintable(clone.text));
            for (const QString key :
                 {"name", "cluster", "output", "workload.script", "workload.runtime.module_search_roots"}) {
                QCOMPARE(valueAt(clone.settings, key), valueAt(config.settings, key));
            }
        }
    }
};

const bool hasSweepTest = registerTest<SweepTest>();

} // namespace paceline

#include "sweep_test.moc"
