#include "core/runfile/fields/field.h"
#include "core/runs/summary/summary.h"
#include "tests/diagnosis/made_run.h"

namespace paceline {

class DiagnosisTest : public QObject {
    Q_OBJECT

    static constexpr const char* cadence = R"({"ddp.policy": "cadence"})";
    static constexpr const char* script = R"({"workload": {"script": {"path": "train.py"}}})";

    /// The most important, once all have been found to be well made.
    static Diagnosis firstOf(const MadeRun& run) {
        const std::vector<Diagnosis> all = diagnose(run.data);
        const bool sound = std::ranges::all_of(all, [&](const Diagnosis& one) {
            return !one.text().contains(QRegularExpression(R"(%\d|–|NaN)")) && one.from < one.to &&
                   one.to <= run.seconds && (one.setting.isEmpty() || findField(splitKey(one.setting)) != nullptr);
        });
        return sound && !all.empty() ? all.front() : Diagnosis();
    }

    static bool says(const MadeRun& run, const char* words) { return firstOf(run).text().contains(words); }

private Q_SLOTS:
    void aHealthyRunGetsNoneHoweverNoisyItsLoss() {
        Chance chance;
        std::mt19937_64 engine(1);
        std::normal_distribution<double> normal;
        for (int trial = 0; trial < 60; ++trial) {
            MadeRun run(static_cast<int>(chance.from(1, 5)), trial % 2 == 0 ? "{}" : cadence);
            const double noise = 0.8 * chance.unit();
            const double floor = chance.oneOf(std::array{0.0, 0.3, 2.0});
            run.loss = [&](qint64 step) {
                const double level = floor + 2 * std::exp(-static_cast<double>(step) / 40);
                return trial % 5 == 0 ? level - 2 + noise * normal(engine)
                                      : level * std::exp(noise * normal(engine)) * (step % 97 == 0 ? 30 : 1);
            };
            for (int look = 0; look < 40; ++look) {
                QVERIFY2(run.verdict().isEmpty(),
                         qPrintable(QString("%1 at %2: ").arg(trial).arg(run.step) + firstOf(run).text()));
                run.train(1 + look / 2);
            }
            run.end();
            QCOMPARE(run.verdict(), "");
        }
    }

    void aStragglerIsNamedWithItsCause() {
        Chance chance;
        for (int trial = 0; trial < 30; ++trial) {
            const auto ranks = static_cast<int>(chance.from(2, 8));
            const auto slow = static_cast<size_t>(chance.from(0, ranks - 1));
            MadeRun run(ranks);
            MadeRun::Costs& costs = run.costs[slow];
            (trial % 3 == 0   ? costs.computing
             : trial % 3 == 1 ? costs.loading
                              : costs.withoutCore) += 0.005 + 0.01 * chance.unit();
            run.train(60);
            if (trial % 2 == 0) {
                run.end();
            }
            const QStringList expected = {
                "slower_device %1 ddp.progressive=true",
                "data_loading %1 training.loader_workers=", "busy_host %1 ddp.progressive=true"};
            QVERIFY2(run.verdict().startsWith("straggler/" + expected[trial % 3].arg(slow)), qPrintable(run.verdict()));
            QCOMPARE(diagnose(run.data).size(), 1);
            QVERIFY(firstOf(run).to > 0 && firstOf(run).to - firstOf(run).from < run.seconds / 6);
        }
    }

    void oneFastRankAmongSlowOnesIsNoticed() {
        MadeRun run(5);
        std::for_each(run.costs.begin() + 1, run.costs.end(), [](MadeRun::Costs& costs) { costs.computing += 0.015; });
        run.train(200);
        QVERIFY2(run.verdict().startsWith("straggler/slower_device") && firstOf(run).rank > 0,
                 qPrintable(run.verdict()));
    }

    void aRateThatWasRaisedIsToBeSetBack() {
        MadeRun run(1);
        run.train(100);
        const QString patch = R"({"settings": {"training": {"lr": 30}}})";
        run.tell({{"type", "patched"}, {"number", 1}, {"step", 100}, {"taken", true}, {"patch", patch}}, 0);
        run.loss = [](qint64) { return 1e6; };
        run.train(25);
        QVERIFY2(firstOf(run).value.toDouble() > 0 && firstOf(run).value.toDouble() <= 0.1, qPrintable(run.verdict()));
    }

    void fixedSharesGetRatiosByTheSpeeds() {
        MadeRun run(2, R"({"ddp.partition_ratios": [1, 1]})");
        run.costs[0] = {0.012, 0.0003};
        run.train(200);
        QCOMPARE(firstOf(run).setting, "ddp.partition_ratios");
        const QJsonArray ratios = QJsonDocument::fromJson(firstOf(run).value.toUtf8()).array();
        QVERIFY(ratios[0] == 1 && std::abs(ratios[1].toDouble() - 3) < 0.35);
    }

    void aBalancedMismatchIsNoFindingButASlowdownIsPlacedAtItsStep() {
        for (const int before : {30, 333, 20'000}) {
            MadeRun run(3, cadence);
            run.costs[0].computing *= 2;
            run.train(before);
            QCOMPARE(run.verdict(), "");
            const double then = run.seconds;
            run.costs[2].computing *= 4;
            run.train(60);
            QCOMPARE(run.verdict(), "straggler/slowed 2 cluster.hosts=");
            QCOMPARE(firstOf(run).step, before);
            QVERIFY(firstOf(run).from < then && then < firstOf(run).to);
            QVERIFY(says(run, "its share went from 40% to 14%"));
            run.costs[2].computing /= 4;
            run.train(60);
            QCOMPARE(run.verdict(), "");
            std::ranges::for_each(run.costs, [](MadeRun::Costs& own) { own.computing *= 3; });
            run.train(60);
            QCOMPARE(run.verdict(), "");
        }
    }

    void aLaterAttemptIsJudgedByItself() {
        MadeRun run(2);
        run.costs[1].computing *= 3;
        run.train(50);
        QCOMPARE(run.verdict(), "straggler/slower_device 1 ddp.progressive=true");
        run.costs[1].computing /= 3;
        run.beginAttempt(40);
        QCOMPARE(run.verdict(), "");
        run.train(50);
        QCOMPARE(run.verdict(), "");
    }

    void dataAndTheLink() {
        MadeRun loading(2);
        loading.costs = {{0.004, 0.010}, {0.004, 0.010}};
        loading.train(40);
        QCOMPARE(loading.verdict(), "data/all_ranks training.loader_workers=4");
        QVERIFY(says(loading, "bound by data loading"));
        for (const auto& [settings, anchor, remedy] :
             {std::tuple("{}", 10, " ddp.policy=cadence"),
              {R"({"ddp.mode": "sync"})", 10, " ddp.mode=cpu-cadence"},
              {cadence, 200, " ddp.max_anchor=800"},
              {cadence, 10, " ddp.compression=bf16"},
              {R"({"ddp.policy": "cadence", "ddp.compression": "bf16"})", 10, " ddp.policy=async"},
              {R"({"ddp.policy": "async", "ddp.compression": "bf16"})", 10, " cluster.hosts="},
              {script, 10, ""}}) {
            MadeRun run(3, settings);
            run.transferSeconds = 0.8;
            run.anchor = anchor;
            run.train(30);
            QCOMPARE(run.verdict(), QString("link/network") + remedy);
            QVERIFY(says(run, "averaging takes 7"));
        }
    }

    void aDividedModel() {
        MadeRun run(2, R"({"made_layout": {"replicas": [[0, 1]]}})");
        run.costs[1].computing *= 3;
        run.train(40);
        QCOMPARE(run.verdict(), "straggler/uneven_stages 1 model_parallel.layer_placement=");
        run.costs[1].computing /= 3;
        run.transferSeconds = 1;
        run.train(40);
        QCOMPARE(run.verdict(), "link/network model_parallel.layer_placement=");
    }

    void driftThatTheGuardCannotStop() {
        for (const auto& [settings, anchor, divergence, verdict] :
             {std::tuple("{}", 1, 1.0, ""),
              {cadence, 1, 0.08, ""},
              {cadence, 8, 0.3, ""},
              {cadence, 1, 0.3, "drift/anchor_least training.lr=0.05"},
              {R"({"ddp.policy": "async", "ddp.anchor": 200})", 200, 0.3, "drift/anchor_pinned ddp.anchor=auto"}}) {
            MadeRun run(2, settings);
            run.anchor = anchor;
            run.divergence = divergence;
            run.train(10);
            QCOMPARE(run.verdict(), verdict);
            QCOMPARE(says(run, "drift 0.300 apart"), *verdict != '\0');
        }
    }

    void aLossThatGrowsIsPlacedAtItsRiseUntilThatIsUndone() {
        for (const int onset : {3, 100, 30'001}) {
            MadeRun run(1);
            run.train(onset);
            const auto healthy = run.loss;
            run.loss = [&](qint64) { return 500 * (1 + run.chance.unit()); };
            for (int steps = 0; steps < 25; ++steps) {
                run.train(1);
                QVERIFY(run.verdict().isEmpty() || firstOf(run).step == onset);
            }
            QCOMPARE(run.verdict(), "blow_up/growth training.lr=0.01");
            QCOMPARE(firstOf(run).step, onset);
            run.beginAttempt(run.step);
            run.train(2);
            QVERIFY(firstOf(run).step == onset && firstOf(run).attempt == 1 && firstOf(run).severe);
            run.beginAttempt(onset);
            QCOMPARE(run.verdict(), "");
            run.loss = healthy;
            run.train(30);
            QCOMPARE(run.verdict(), "");
        }
    }

    void aSpikeCountsIfItUndoesTheTraining() {
        for (const double afterwards : {0.1, 2.3}) {
            MadeRun run(1);
            run.loss = [&](qint64 step) { return step < 4 ? 2.3 : step < 8 ? 1e5 : afterwards; };
            run.train(300);
            QCOMPARE(says(run, "back where training began"), afterwards > 1);
            QCOMPARE(firstOf(run).step, afterwards > 1 ? 3 : 0);
        }
    }

    void aLossThatIsNotFinite() {
        MadeRun run(2);
        run.train(49);
        run.loss = [](qint64) { return qQNaN(); };
        run.train(1);
        run.incident("not_finite", 1, message("not_finite", "%1").arg(50), true);
        run.end("failed");
        QCOMPARE(run.verdict(), "blow_up/not_finite 1 training.lr=0.01");
        QVERIFY(says(run, "at step 50, straight after a loss of 0.586"));

        MadeRun weights(1);
        weights.train(20);
        weights.incident("not_finite", 0, message("not_finite", "%1 %2").arg("head.bias").arg(20), true);
        weights.end("failed");
        QCOMPARE(firstOf(weights).step, 20);

        MadeRun own(2, script);
        own.loss = [](qint64 step) { return step == 9 || step > 30 ? qInf() : 1; };
        own.train(30);
        QCOMPARE(own.verdict(), "blow_up/not_finite past");
        own.train(5);
        QVERIFY(firstOf(own).severe && firstOf(own).step == 31);
    }

    void aHangWhileItLastsAndAfter() {
        MadeRun run(3);
        run.train(40);
        const double began = run.seconds;
        QVERIFY(Summary(run.data).samplesPerSecond && Summary(run.data).secondsLeft);
        run.wait(20);
        const Summary summary(run.data);
        QVERIFY(!summary.samplesPerSecond && !summary.secondsLeft && !summary.ranks[0].samplesPerSecond);
        QCOMPARE(summary.secondsWithoutProgress.value_or(0), 20.0);
        run.tell({{"type", "pulse"}, {"span", 2}, {"stuck_for", 20}}, 1);
        run.incident("stuck", 1, message("stuck", "%1 %2").arg(20).arg("backward"));
        QCOMPARE(run.verdict(), "hang/stuck 1 cluster.hang_after=");
        QVERIFY(says(run, "for 20 s, in its backward phase after step 40") && firstOf(run).severe);
        QVERIFY(firstOf(run).from < began && firstOf(run).to == run.seconds);
        run.tell({{"type", "caught_up"}, {"rank", 1}});
        run.train(5);
        QCOMPARE(run.verdict(), "hang/stuck 1 cluster.hang_after= past");
        QVERIFY(firstOf(run).step == 40 && !firstOf(run).severe && Summary(run.data).secondsLeft);
        run.wait(20);
        run.incident("stalled", {}, message("stalled", "%1").arg(20));
        QCOMPARE(run.verdict(), "hang/collective");
        run.beginAttempt(0);
        QCOMPARE(run.verdict(), "hang/collective past");
        QVERIFY(firstOf(run).step == 45 && firstOf(run).attempt == 1);
    }

    void aSlowFirstStepIsForgottenAndASilentScriptIsNot() {
        MadeRun run(2);
        run.wait(25);
        run.incident("stuck", 0, message("stuck", "%1 %2").arg(20).arg("forward"));
        run.tell({{"type", "caught_up"}, {"rank", 0}});
        run.train(30);
        QCOMPARE(run.verdict(), "");

        MadeRun own(2, script);
        own.train(30);
        own.wait(25);
        QCOMPARE(own.verdict(), "");
        own.wait(10);
        QVERIFY(says(own, "no step for 35 s, since step 30"));
        own.end("stopped");
        QVERIFY(says(own, "no step in the last 35 s before it ended"));
    }

    void aLongRunsMeansAndCoreWaitsComeFromSamples() {
        MadeRun run(2);
        run.costs[1].withoutCore = 0.0082;
        run.train(10'000);
        run.end();
        const Summary summary(run.data);
        const double speed = 128 * 10'000 / run.seconds;
        QVERIFY(std::abs(summary.samplesPerSecond.value_or(0) / speed - 1) < 0.02);
        QVERIFY(std::abs(summary.ranks[0].waiting.value_or(0) - 0.662) < 0.02);
        QVERIFY(run.data.state().ranks[1].coreWaits.size() <= 128);
        QVERIFY(says(run, "without a core for 66% of the time"));
    }
};

const bool hasDiagnosisTest = registerTest<DiagnosisTest>();

} // namespace paceline

#include "diagnosis_test.moc"
