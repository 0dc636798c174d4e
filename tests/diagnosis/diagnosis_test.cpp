// Plants each kind of fault in a simulated run, and checks that the diagnosis names it, and nothing else.

#include "core/runfile/fields/field.h"
#include "core/runs/summary/summary.h"
#include "tests/diagnosis/synthetic_run.h"

#include <QRegularExpression>

namespace paceline {

class DiagnosisTest : public QObject {
    Q_OBJECT

    static constexpr const char* cadence = R"({"ddp.policy": "cadence"})";
    static constexpr const char* script = R"({"workload": {"script": {"path": "train.py"}}})";

    /// A diagnosis must have all its figures, a place that lies within the run, and no setting that doesn't exist.
    static bool isWellFormed(const Diagnosis& diagnosis, const SyntheticRun& run) {
        static const QRegularExpression missingFigure(R"(%\d|–|NaN)");
        const bool hasPlace = diagnosis.from < diagnosis.to && diagnosis.to <= run.seconds;
        const bool hasKnownSetting = diagnosis.setting.isEmpty() || findField(splitKey(diagnosis.setting)) != nullptr;
        return !diagnosis.text().contains(missingFigure) && hasPlace && hasKnownSetting;
    }

    /// The most important diagnosis. The result is an empty one if there is none, or if any is malformed.
    static Diagnosis topDiagnosis(const SyntheticRun& run) {
        const std::vector<Diagnosis> diagnoses = diagnose(run.data);
        const bool areWellFormed =
            std::ranges::all_of(diagnoses, [&](const Diagnosis& diagnosis) { return isWellFormed(diagnosis, run); });
        return areWellFormed && !diagnoses.empty() ? diagnoses.front() : Diagnosis();
    }

    static bool says(const SyntheticRun& run, const char* words) { return topDiagnosis(run).text().contains(words); }

private Q_SLOTS:
    void aHealthyRunGetsNoDiagnosisHoweverNoisyItsLoss() {
        Chance chance;
        std::mt19937_64 engine(1);
        std::normal_distribution<double> normal;
        for (int trial = 0; trial < 60; ++trial) {
            SyntheticRun run(static_cast<int>(chance.from(1, 5)), trial % 2 == 0 ? "{}" : cadence);
            const double noise = 0.8 * chance.unit();
            const double floor = chance.oneOf(std::array{0.0, 0.3, 2.0});
            const bool mayBeNegative = trial % 5 == 0;
            run.loss = [&](qint64 step) {
                const double level = floor + 2 * std::exp(-static_cast<double>(step) / 40);
                if (mayBeNegative) {
                    return level - 2 + noise * normal(engine);
                }
                const double spike = step % 97 == 0 ? 30 : 1;
                return level * std::exp(noise * normal(engine)) * spike;
            };
            for (int check = 0; check < 40; ++check) {
                QVERIFY2(run.findings().isEmpty(),
                         qPrintable(QString("%1 at %2: ").arg(trial).arg(run.step) + topDiagnosis(run).text()));
                run.train(1 + check / 2);
            }
            run.end();
            QCOMPARE(run.findings(), "");
        }
    }

    void aStragglerIsNamedWithItsCause() {
        struct Fault {
            double SyntheticRun::Costs::* cost;
            QString expected;
        };
        const std::array faults = {
            Fault{&SyntheticRun::Costs::computing, "straggler/slower_device %1 ddp.progressive=true"},
            Fault{&SyntheticRun::Costs::loading, "straggler/data_loading %1 training.loader_workers="},
            Fault{&SyntheticRun::Costs::withoutCore, "straggler/busy_host %1 ddp.progressive=true"}};
        Chance chance;
        for (size_t trial = 0; trial < 30; ++trial) {
            const Fault& fault = faults[trial % faults.size()];
            const auto ranks = static_cast<int>(chance.from(2, 8));
            const auto slowRank = static_cast<size_t>(chance.from(0, ranks - 1));
            SyntheticRun run(ranks);
            run.costs[slowRank].*fault.cost += 0.005 + 0.01 * chance.unit();
            run.train(60);
            if (trial % 2 == 0) {
                run.end();
            }
            QVERIFY2(run.findings().startsWith(fault.expected.arg(slowRank)), qPrintable(run.findings()));
            QCOMPARE(diagnose(run.data).size(), 1);
            const Diagnosis diagnosis = topDiagnosis(run);
            QVERIFY(diagnosis.to > 0 && diagnosis.to - diagnosis.from < run.seconds / 6);
        }
    }

    void oneFastRankAmongSlowOnesIsNoticed() {
        SyntheticRun run(5);
        for (size_t rank = 1; rank < run.costs.size(); ++rank) {
            run.costs[rank].computing += 0.015;
        }
        run.train(200);
        QVERIFY2(run.findings().startsWith("straggler/slower_device") && topDiagnosis(run).rank > 0,
                 qPrintable(run.findings()));
    }

    void aLearningRateThatAPatchRaisedIsSetBack() {
        SyntheticRun run(1);
        run.train(100);
        const QString patch = R"({"settings": {"training": {"lr": 30}}})";
        run.addRankEvent(0, PatchedEvent{.number = 1, .taken = true, .step = 100, .patch = patch});
        run.loss = [](qint64) { return 1e6; };
        run.train(25);
        const double proposed = topDiagnosis(run).value.toDouble();
        QVERIFY2(proposed > 0 && proposed <= 0.1, qPrintable(run.findings()));
    }

    void fixedSharesGetRatiosThatFollowTheSpeeds() {
        SyntheticRun run(2, R"({"ddp.partition_ratios": [1, 1]})");
        run.costs[0] = {.computing = 0.012, .loading = 0.0003};
        run.train(200);
        QCOMPARE(topDiagnosis(run).setting, "ddp.partition_ratios");
        const QJsonArray ratios = QJsonDocument::fromJson(topDiagnosis(run).value.toUtf8()).array();
        QVERIFY(ratios[0] == 1 && std::abs(ratios[1].toDouble() - 3) < 0.35);
    }

    void aBalancedMismatchIsNoFindingButASlowdownIsPlacedAtItsStep() {
        for (const int healthySteps : {30, 333, 20'000}) {
            SyntheticRun run(3, cadence);
            run.costs[0].computing *= 2;
            run.train(healthySteps);
            QCOMPARE(run.findings(), "");

            const double slowedAt = run.seconds;
            run.costs[2].computing *= 4;
            run.train(60);
            QCOMPARE(run.findings(), "straggler/slowed 2 cluster.hosts=");
            QCOMPARE(topDiagnosis(run).step, healthySteps);
            QVERIFY(topDiagnosis(run).from < slowedAt && slowedAt < topDiagnosis(run).to);
            QVERIFY(says(run, "its share went from 40% to 14%"));

            run.costs[2].computing /= 4;
            run.train(60);
            QCOMPARE(run.findings(), "");

            // When all ranks slow down together, none of them is a straggler.
            for (SyntheticRun::Costs& costs : run.costs) {
                costs.computing *= 3;
            }
            run.train(60);
            QCOMPARE(run.findings(), "");
        }
    }

    void aLaterAttemptIsJudgedByItself() {
        SyntheticRun run(2);
        run.costs[1].computing *= 3;
        run.train(50);
        QCOMPARE(run.findings(), "straggler/slower_device 1 ddp.progressive=true");
        run.costs[1].computing /= 3;
        run.beginAttempt(40);
        QCOMPARE(run.findings(), "");
        run.train(50);
        QCOMPARE(run.findings(), "");
    }

    void slowLoadingOnAllRanksGetsMoreWorkers() {
        SyntheticRun run(2);
        run.costs[0].loading = 0.010;
        run.costs[1].loading = 0.010;
        run.train(40);
        QCOMPARE(run.findings(), "data/all_ranks training.loader_workers=4");
        QVERIFY(says(run, "bound by data loading"));
    }

    void aSlowLinkGetsTheNextWayToCommunicateLess() {
        for (const auto& [settings, localSteps, remedy] :
             {std::tuple("{}", 10, " ddp.policy=cadence"),
              {R"({"ddp.mode": "sync"})", 10, " ddp.mode=cpu-cadence"},
              {cadence, 200, " ddp.max_anchor=800"},
              {cadence, 10, " ddp.compression=bf16"},
              {R"({"ddp.policy": "cadence", "ddp.compression": "bf16"})", 10, " ddp.policy=async"},
              {R"({"ddp.policy": "async", "ddp.compression": "bf16"})", 10, " cluster.hosts="},
              {script, 10, ""}}) {
            SyntheticRun run(3, settings);
            run.allReduceSeconds = 0.8;
            run.localSteps = localSteps;
            run.train(30);
            QCOMPARE(run.findings(), QString("link/network") + remedy);
            QVERIFY(says(run, "averaging takes 7"));
        }
    }

    void aRelayIsBlamedOnlyIfItIsBusyWhileTheRanksCommunicate() {
        SyntheticRun run(3);
        run.allReduceSeconds = 0.8;
        run.costs[1].relayBusy = 0.2;
        run.train(40);
        QCOMPARE(run.findings(), "link/network ddp.policy=cadence");
        run.costs[1].relayBusy = 0.7;
        run.train(60);
        QCOMPARE(run.findings(), "link/relay ddp.policy=cadence");
        QVERIFY(says(run, "the relay on b") && says(run, "set cluster.network to trusted"));
    }

    void aModelParallelRunIsToldToPlaceItsLayersDifferently() {
        SyntheticRun run(2, "{}", {.isModelParallel = true});
        run.costs[1].computing *= 3;
        run.train(40);
        QCOMPARE(run.findings(), "straggler/uneven_stages 1 model_parallel.layer_placement=");
        run.costs[1].computing /= 3;
        run.allReduceSeconds = 1;
        run.train(40);
        QCOMPARE(run.findings(), "link/network model_parallel.layer_placement=");
    }

    void driftIsAFindingOnlyIfTheGuardCannotStopIt() {
        for (const auto& [settings, localSteps, divergence, expected] :
             {std::tuple("{}", 1, 1.0, ""),
              {cadence, 1, 0.08, ""},
              {cadence, 8, 0.3, ""},
              {cadence, 1, 0.3, "drift/anchor_least training.lr=0.05"},
              {R"({"ddp.policy": "async", "ddp.anchor": 200})", 200, 0.3, "drift/anchor_pinned ddp.anchor=auto"}}) {
            SyntheticRun run(2, settings);
            run.localSteps = localSteps;
            run.divergence = divergence;
            run.train(10);
            QCOMPARE(run.findings(), expected);
            QCOMPARE(says(run, "drift 0.300 apart"), !QString(expected).isEmpty());
        }
    }

    void aLossThatGrowsIsPlacedAtItsRiseUntilTheRunGoesBackBeforeIt() {
        for (const int healthySteps : {3, 100, 30'001}) {
            SyntheticRun run(1);
            run.train(healthySteps);
            const auto healthyLoss = run.loss;
            run.loss = [&](qint64) { return 500 * (1 + run.chance.unit()); };
            for (int steps = 0; steps < 25; ++steps) {
                run.train(1);
                QVERIFY(run.findings().isEmpty() || topDiagnosis(run).step == healthySteps);
            }
            QCOMPARE(run.findings(), "blow_up/growth training.lr=0.01");
            QCOMPARE(topDiagnosis(run).step, healthySteps);

            // Resuming from the ruined weights changes nothing.
            run.beginAttempt(run.step);
            run.train(2);
            const Diagnosis diagnosis = topDiagnosis(run);
            QVERIFY(diagnosis.step == healthySteps && diagnosis.attempt == 1 && diagnosis.severe);

            run.beginAttempt(healthySteps);
            QCOMPARE(run.findings(), "");
            run.loss = healthyLoss;
            run.train(30);
            QCOMPARE(run.findings(), "");
        }
    }

    void aSpikeIsAFindingOnlyIfItUndoesTheTraining() {
        constexpr double initialLoss = 2.3;
        for (const bool recovers : {true, false}) {
            const double lossAfterSpike = recovers ? 0.1 : initialLoss;
            SyntheticRun run(1);
            run.loss = [&](qint64 step) {
                if (step < 4) {
                    return initialLoss;
                }
                return step < 8 ? 1e5 : lossAfterSpike;
            };
            run.train(300);
            QCOMPARE(says(run, "back where training began"), !recovers);
            QCOMPARE(topDiagnosis(run).step, recovers ? 0 : 3);
        }
    }

    void aLossThatIsSuddenlyNotFiniteNamesItsRank() {
        SyntheticRun run(2);
        run.train(49);
        run.loss = [](qint64) { return qQNaN(); };
        run.train(1);
        run.addIncident("not_finite", 1, message("not_finite", "%1").arg(50), /*fatal=*/true);
        run.end(RunStage::Failed);
        QCOMPARE(run.findings(), "blow_up/not_finite 1 training.lr=0.01");
        QVERIFY(says(run, "at step 50, straight after a loss of 0.586"));
    }

    void aWeightThatIsNotFiniteIsPlacedAtItsStep() {
        SyntheticRun run(1);
        run.train(20);
        run.addIncident("not_finite", 0, message("not_finite", "%1 %2").arg("head.bias").arg(20), /*fatal=*/true);
        run.end(RunStage::Failed);
        QCOMPARE(topDiagnosis(run).step, 20);
    }

    void aScriptMayRecoverFromALossThatIsNotFinite() {
        SyntheticRun run(2, script);
        run.loss = [](qint64 step) { return step == 9 || step > 30 ? qInf() : 1; };
        run.train(30);
        QCOMPARE(run.findings(), "blow_up/not_finite past");
        run.train(5);
        QVERIFY(topDiagnosis(run).severe && topDiagnosis(run).step == 31);
    }

    void aHangIsSevereWhileItLastsAndPastAfterwards() {
        SyntheticRun run(3);
        run.train(40);
        const double hungAt = run.seconds;
        QVERIFY(Summary(run.data).samplesPerSecond && Summary(run.data).secondsLeft);
        run.wait(20);
        const Summary summary(run.data);
        QVERIFY(!summary.samplesPerSecond && !summary.secondsLeft && !summary.ranks[0].samplesPerSecond);
        QCOMPARE(summary.secondsWithoutProgress.value_or(0), 20.0);

        run.addRankEvent(1, HeartbeatEvent{.span = static_cast<int>(SpanKind::Backward), .stuckFor = 20});
        run.addIncident("stuck", 1, message("stuck", "%1 %2").arg(20).arg("backward"));
        QCOMPARE(run.findings(), "hang/stuck 1 cluster.hang_after=");
        QVERIFY(says(run, "for 20 s, in its backward phase after step 40") && topDiagnosis(run).severe);
        QVERIFY(topDiagnosis(run).from < hungAt && topDiagnosis(run).to == run.seconds);

        run.addSupervisorEvent(RankCaughtUpEvent{.rank = 1});
        run.train(5);
        QCOMPARE(run.findings(), "hang/stuck 1 cluster.hang_after= past");
        QVERIFY(topDiagnosis(run).step == 40 && !topDiagnosis(run).severe && Summary(run.data).secondsLeft);

        run.wait(20);
        run.addIncident("stalled", {}, message("stalled", "%1").arg(20));
        QCOMPARE(run.findings(), "hang/collective");
        run.beginAttempt(0);
        QCOMPARE(run.findings(), "hang/collective past");
        QVERIFY(topDiagnosis(run).step == 45 && topDiagnosis(run).attempt == 1);
    }

    void aSlowFirstStepIsNoHang() {
        SyntheticRun run(2);
        run.wait(25);
        run.addIncident("stuck", 0, message("stuck", "%1 %2").arg(20).arg("forward"));
        run.addSupervisorEvent(RankCaughtUpEvent{.rank = 0});
        run.train(30);
        QCOMPARE(run.findings(), "");
    }

    void aScriptThatTakesNoStepsIsAHang() {
        SyntheticRun run(2, script);
        run.train(30);
        run.wait(25);
        QCOMPARE(run.findings(), "");
        run.wait(10);
        QVERIFY(says(run, "no step for 35 s, since step 30"));
        run.end(RunStage::Stopped);
        QVERIFY(says(run, "no step in the last 35 s before it ended"));
    }

    void aLongRunsMeansAndCoreWaitsStayAccurate() {
        SyntheticRun run(2);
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
