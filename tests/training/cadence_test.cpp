// Tests the Local SGD controller, its load balancing and its speed forecast, on simulated replicas.

#include "core/training/balancing/cadence.h"
#include "core/training/balancing/speed_forecast.h"
#include "core/training/schedule/data_order.h"
#include "tests/support/registry.h"

namespace paceline {

class CadenceTest : public QObject {
    Q_OBJECT

    static constexpr int64_t endless = int64_t{1} << 50;

    /// Returns the state after one full round of two replicas, whose batches have one sample each.
    static CadenceState afterFullRound(const CadenceSettings& settings, const CadenceState& state,
                                       const RoundOutcome& outcome) {
        return nextCadence(settings, state, planRound(settings, state, 2, endless), outcome);
    }

    /// Returns the local steps after each of some rounds with the given divergences. The link is so slow that the
    /// controller always wants longer rounds.
    static std::vector<int64_t> localStepsAfterEach(const CadenceSettings& settings,
                                                    const std::vector<double>& divergences,
                                                    QStringList* verdicts = nullptr) {
        std::vector<int64_t> localSteps;
        CadenceState state = initialCadence(settings, {1, 1});
        for (const double divergence : divergences) {
            state = afterFullRound(settings, state,
                                   {.computeSeconds = {1, 1}, .transferSeconds = 9, .divergence = divergence});
            localSteps.push_back(state.localSteps);
            if (verdicts != nullptr) {
                verdicts->append(spellingOf(state.verdict));
            }
        }
        return localSteps;
    }

    static CadenceSettings randomSettings(Chance& chance) {
        CadenceSettings settings;
        settings.maxLocalSteps = chance.from(1, 40);
        if (chance.from(0, 1) == 1) {
            settings.localSteps = chance.from(1, settings.maxLocalSteps);
        }
        if (chance.from(0, 1) == 1) {
            settings.maxBatchDiff = chance.from(0, 3);
        }
        settings.overheadTarget = 0.01 + 0.49 * chance.unit();
        settings.rebalancing = static_cast<Rebalancing>(chance.from(0, 2));
        return settings;
    }

    /// Returns numbers from 0.001 to 1000, spread evenly on a logarithmic scale.
    static std::vector<double> randomScales(Chance& chance, size_t count) {
        std::vector<double> scales(count);
        std::ranges::generate(scales, [&] { return std::pow(10.0, 6 * chance.unit() - 3); });
        return scales;
    }

    static int64_t minBatchSizeIn(const Round& round, int64_t globalBatch) {
        return std::min(smallestBatch(globalBatch, std::ssize(round.batches)), round.totalSamples());
    }

    static void checkRoundPlan(const CadenceSettings& settings, const CadenceState& state, int64_t globalBatch,
                               const Round& round, bool hasLeads) {
        const auto [fewest, most] = std::ranges::minmax(round.batches);
        const int64_t minBatchSize = minBatchSizeIn(round, globalBatch);
        const int64_t batches = std::accumulate(round.batches.begin(), round.batches.end(), int64_t{0});
        // An epoch's last few samples can't always be dealt out evenly.
        const bool samplesAreScarce = round.totalSamples() < minBatchSize * (batches + 1) && round.fullness < 1;
        QVERIFY(most - fewest <= std::max<int64_t>(samplesAreScarce ? 1 : 0, settings.maxBatchDiff.value_or(most)));
        QVERIFY(round.fullness < 1 || fewest == state.localSteps || (hasLeads && fewest > state.localSteps));
        const std::vector<int64_t> sizes = localBatchSizes(globalBatch, state.balance.ratios.size());
        for (size_t replica = 0; replica < sizes.size(); ++replica) {
            QVERIFY(round.samples[replica] >= round.batches[replica] * minBatchSize);
            QVERIFY(round.samples[replica] <= round.batches[replica] * sizes[replica] + minBatchSize - 1);
        }
    }

    static void checkNextState(const CadenceSettings& settings, const CadenceState& state, const RoundOutcome& outcome,
                               const CadenceState& next) {
        const int64_t floor = std::min(settings.localSteps.value_or(1), state.localSteps);
        QVERIFY(next.localSteps >= (next.lowerLimitSuspended ? 1 : floor) && next.localSteps <= settings.maxLocalSteps);
        QVERIFY(next.localSteps <= state.localSteps * (outcome.divergence > settings.divergenceThreshold ? 1 : 2));
        QVERIFY(settings.localSteps != settings.maxLocalSteps || next.localSteps == settings.maxLocalSteps);
        QVERIFY(next.balance.ratios == state.balance.ratios || settings.rebalancing == Rebalancing::Always ||
                (settings.rebalancing == Rebalancing::EachEpoch && outcome.endedEpoch));
    }

    /// Runs the controller through two epochs on random measurements, with a pause every so many steps.
    static void checkSimulatedRun(Chance& chance, const CadenceSettings& settings, const RunLength& length,
                                  bool hasLeads) {
        const auto replicas = static_cast<size_t>(chance.from(1, 9));
        const int64_t pauseEvery = chance.from(1, 200);
        const int64_t lastStep = length.lastStep({});
        CadenceState state = initialCadence(settings, randomScales(chance, replicas));
        std::vector<int> timesTrained(static_cast<size_t>(length.datasetSamples));
        Position position;
        int64_t samplesPastStep = 0;
        while (position.step < lastStep) {
            const int64_t pause = std::min(lastStep, (position.step / pauseEvery + 1) * pauseEvery);
            const std::vector<double> leads = hasLeads ? randomScales(chance, replicas) : std::vector<double>();
            const int64_t samplesLeft = length.samplesUntil(position, pause) - samplesPastStep;
            const Round round = planRound(settings, state, length.globalBatch, samplesLeft, leads);
            checkRoundPlan(settings, state, length.globalBatch, round, hasLeads);
            for (int64_t sample = 0; sample < round.totalSamples(); ++sample) {
                ++timesTrained.at(static_cast<size_t>(position.cursor + samplesPastStep + sample));
            }

            const Position reached = length.afterSamples(position, samplesPastStep + round.totalSamples());
            QVERIFY(reached.step > position.step && reached.step <= pause);
            samplesPastStep += round.totalSamples() - (reached.samples - position.samples);
            const bool isAtPauseOrEpochEnd = reached.step == pause || reached.cursor == 0;
            QVERIFY(samplesPastStep >= 0 && (samplesPastStep == 0 || !isAtPauseOrEpochEnd));
            const bool leavesOneSample =
                !isAtPauseOrEpochEnd && length.samplesUntil(reached, pause) - samplesPastStep == 1;
            QVERIFY(!leavesOneSample || minBatchSizeIn(round, length.globalBatch) == 1);
            position = reached;

            const RoundOutcome outcome{.computeSeconds = randomScales(chance, replicas),
                                       .transferSeconds = randomScales(chance, 1)[0],
                                       .divergence = 0.13 * chance.unit(),
                                       .endedEpoch = position.cursor == 0};
            const CadenceState next = nextCadence(settings, state, round, outcome);
            checkNextState(settings, state, outcome, next);
            state = next;
        }
        QCOMPARE(timesTrained, std::vector<int>(timesTrained.size(), 2));
        QCOMPARE(position, (Position{2 * length.stepsPerEpoch(), 2, 0, 2 * length.datasetSamples}));
    }

private Q_SLOTS:
    void aWorkedExample() {
        const CadenceSettings settings{.overheadTarget = 0.1};
        const CadenceState state = afterFullRound(settings, initialCadence(settings, {1, 1}),
                                                  {.computeSeconds = {0.1, 0.25}, .transferSeconds = 0.05});
        QCOMPARE(state.localSteps, 20);
        QCOMPARE(planRound(settings, state, 2, endless).batches, (std::vector<int64_t>{50, 20}));
        QCOMPARE(planRound(settings, state, 2, 7).samples, (std::vector<int64_t>{5, 2}));
    }

    void speedsBlendByHowFarOffTheyAre() {
        Balance balance = withMeasurements(initialBalance({1, 1, 1}), {10, 10, 10}, {10, 10, 0});
        QCOMPARE(rebalanced(balance).ratios, (std::vector<double>{1, 1, 1}));
        balance = withMeasurements(balance, {1.05, 1.5, 1}, {1, 1, 1});
        QCOMPARE(balance.secondsPerUnit[0], 1.005);
        QCOMPARE(balance.secondsPerUnit[1], 1.25);
        QCOMPARE(withMeasurements(balance, {0, 0, 11}, {0, 0, 1}).secondsPerUnit[2], 9.0);
        balance = rebalanced(balance);
        QCOMPARE(balance.ratios[2], 1.25);
        balance.secondsPerUnit[1] = 1.36;
        QCOMPARE(rebalanced(balance).ratios[2], 1.25);
        balance.secondsPerUnit[1] = 1.38;
        QCOMPARE(rebalanced(balance).ratios[2], 1.38);
    }

    void theFirstRoundIsShortUnlessTheSettingsDecide() {
        const auto limit = [](const CadenceSettings& settings, const std::vector<double>& shares) {
            return roundSampleLimit(settings, initialCadence(settings, shares), 100);
        };
        QCOMPARE(limit({}, {1, 1}), 300);
        const CadenceState first = initialCadence({}, {1, 1});
        QCOMPARE(
            nextCadence({}, first, planRound({}, first, 100, 300), {.computeSeconds = {1, 1}, .transferSeconds = 9})
                .localSteps,
            20);
        QVERIFY(limit({}, {2, 1}) > endless && limit({.localSteps = 9}, {1, 1}) > endless && limit({}, {1}) > endless);
        QVERIFY(roundSampleLimit({}, afterFullRound({}, initialCadence({}, {1, 1}), {.computeSeconds = {1, 1}}), 100) >
                endless);
    }

    void smallChangesOfSpeedCountOnlyIfTheyLast() {
        const auto ratioAfter = [](const std::vector<double>& slowSeconds) {
            Balance balance = initialBalance({2, 1});
            for (const double seconds : slowSeconds) {
                balance.secondsPerUnit = {1, seconds};
                balance = rebalanced(balance);
            }
            return balance.ratios[0];
        };
        QCOMPARE(ratioAfter({2.1, 1.9, 2.12, 1.88, 2.08}), 2.0);
        QCOMPARE(ratioAfter({2.08, 2.08}), 2.0);
        QCOMPARE(ratioAfter({2.08, 2.08, 2.08}), 2.08);
    }

    void aReplicaThatIsAheadFillsItsLead() {
        const CadenceState state{.localSteps = 8, .balance = {.secondsPerUnit = {1, 4}, .ratios = {4, 1}}};
        const RoundOutcome outcome{.computeSeconds = {8, 32}, .transferSeconds = 2, .earlySeconds = {24, 0}};
        // Replica 0 joined the all-reduce 24 s early, and then trained for 28 s. Replica 1 trained for 32 s.
        const std::vector<double> leads = leadSecondsAfter(state.balance, outcome, {.samples = {28, 8}});
        QCOMPARE(leads, (std::vector<double>{28, 0}));
        QCOMPARE(leadSecondsAfter(state.balance, outcome, {.samples = {8, 8}}), (std::vector<double>{30, 0}));
        QCOMPARE(planRound({}, state, 2, endless, leads).batches, (std::vector<int64_t>{60, 8}));
        QCOMPARE(planRound({}, state, 2, endless, {1000, 0}).batches, (std::vector<int64_t>{64, 8}));
        QCOMPARE(planRound({.maxBatchDiff = 30}, state, 2, endless, leads).batches, (std::vector<int64_t>{38, 8}));
        QCOMPARE(planRound({.rebalancing = Rebalancing::Never}, state, 2, endless, leads).batches,
                 (std::vector<int64_t>{32, 8}));
    }

    void theDivergenceGuardOverrulesTheOverhead() {
        QStringList verdicts;
        QCOMPARE(localStepsAfterEach({}, {0.01, 0.06, 0.11, 0.06, 0.01, 0, 0, 0, 0}, &verdicts),
                 (std::vector<int64_t>{20, 20, 10, 10, 20, 40, 80, 160, 200}));
        QCOMPARE(verdicts.first(5), (QStringList{"clear", "held", "halved", "held", "clear"}));
        const CadenceSettings withLowerLimit{.localSteps = 16};
        QCOMPARE(localStepsAfterEach(withLowerLimit, {0.2, 0.2, 0.06, 0, 0}), (std::vector<int64_t>{8, 4, 4, 8, 16}));
        QCOMPARE(localStepsAfterEach({.localSteps = 7, .maxLocalSteps = 7}, {0, 9}, &verdicts),
                 (std::vector<int64_t>{7, 7}));
        QCOMPARE(verdicts.last(), "pinned");
    }

    void aFreeLinkShortensRoundsUntilRoundingCosts() {
        const auto settledLocalSteps = [](const CadenceSettings& settings, double ratio) {
            CadenceState state = initialCadence(settings, {1, 1});
            for (int index = 0; index < 20; ++index) {
                const Round round = planRound(settings, state, 2, endless);
                const std::vector<double> seconds = {static_cast<double>(round.samples[0]),
                                                     ratio * static_cast<double>(round.samples[1])};
                state = afterFullRound(settings, state, {.computeSeconds = seconds});
            }
            return state.localSteps;
        };
        QCOMPARE(settledLocalSteps({}, 3), 1);
        QCOMPARE(settledLocalSteps({.localSteps = 4}, 3), 4);
        QCOMPARE(settledLocalSteps({}, 1.4), 2); // Counts of 1 and 1 would lose 17%.
    }

    void aShortRoundAtAnEpochsEndChangesNothing() {
        const CadenceState state = afterFullRound(
            {}, initialCadence({}, {1, 1}), {.computeSeconds = {1, 1}, .transferSeconds = 0.04, .divergence = 0.06});
        const RoundOutcome outcome{
            .computeSeconds = {0.1, 0.1}, .transferSeconds = 0.04, .divergence = 0.001, .endedEpoch = true};
        const CadenceState next = nextCadence({}, state, planRound({}, state, 2, 3), outcome);
        QCOMPARE(next.localSteps, state.localSteps);
        QCOMPARE(next.verdict, Verdict::Held);
    }

    void roundsCoverEachEpochOnceWithinTheLimits() {
        Chance chance;
        for (int trial = 0; trial < 1500 && !QTest::currentTestFailed(); ++trial) {
            const CadenceSettings settings = randomSettings(chance);
            const RunLength length{.datasetSamples = chance.from(1, trial % 3 == 0 ? 6 : 900),
                                   .globalBatch = chance.from(1, 40),
                                   .epochs = 2};
            checkSimulatedRun(chance, settings, length, trial % 2 == 0);
        }
    }

    void aBatchReachesAsManyRanksAsItCanWithoutSingleSamples() {
        Chance chance;
        for (int trial = 0; trial < 2000; ++trial) {
            const int64_t samples = chance.from(1, 64);
            const int64_t replicas = chance.from(1, 9);
            const int64_t fewest = chance.from(1, 2);
            const std::vector<int64_t> parts =
                splitBatchByRatios(samples, randomScales(chance, static_cast<size_t>(replicas)), fewest);
            QCOMPARE(std::accumulate(parts.begin(), parts.end(), int64_t{0}), samples);
            QCOMPARE(replicas - std::ranges::count(parts, 0), std::clamp<int64_t>(samples / fewest, 1, replicas));
            for (const int64_t part : parts) {
                const std::vector<int64_t> chunks = splitIntoChunks(part, chance.from(1, 9), chance.from(3, 9), fewest);
                QVERIFY(chunks.empty() || std::ranges::min(chunks) >= std::min(fewest, samples));
            }
        }
    }

    void resumingObeysTheNewSettings() {
        const CadenceState saved{
            .localSteps = 150, .verdict = Verdict::Held, .balance = {.secondsPerUnit = {1, 3}, .ratios = {3, 1}}};
        QCOMPARE(resumedCadence({}, initialCadence({}, {1, 1}), saved).balance, saved.balance);
        QCOMPARE(resumedCadence({}, initialCadence({}, {1, 1, 1}), saved).balance, initialBalance({1, 1, 1}));
        const CadenceSettings fixed{.maxLocalSteps = 20, .rebalancing = Rebalancing::Never};
        QCOMPARE(resumedCadence(fixed, initialCadence(fixed, {1, 2}), saved),
                 (CadenceState{20, Verdict::Clear, false, initialBalance({1, 2})}));
    }

    /// The ranks' speeds are up to 10x apart. Each drifts by up to a third, and every measurement has 2% of noise.
    /// Halfway through, one rank becomes three times slower.
    void manyDriftingRanksSettle() {
        constexpr size_t ranks = 256;
        constexpr double transferSeconds = 0.4;
        constexpr int halfway = 200;
        constexpr int roundsToSettle = 6;
        Chance chance;
        std::vector<double> usualSeconds(ranks);
        std::vector<double> phases(ranks);
        for (size_t rank = 0; rank < ranks; ++rank) {
            usualSeconds[rank] = 0.01 * std::pow(10.0, chance.unit());
            phases[rank] = 7 * chance.unit();
        }
        CadenceState state = initialCadence({}, std::vector<double>(ranks, 1));
        std::vector<double> efficiencies;
        std::vector<int64_t> localSteps;
        for (int index = 0; index < 2 * halfway; ++index) {
            if (index == halfway) {
                usualSeconds[0] *= 3;
            }
            const Round round = planRound({}, state, ranks, endless);
            RoundOutcome outcome{.transferSeconds = transferSeconds};
            double totalSpeed = 0;
            for (size_t rank = 0; rank < ranks; ++rank) {
                const double seconds = usualSeconds[rank] * (1 + std::sin(phases[rank] + index / 100.0) / 3);
                const double noise = 0.98 + 0.04 * chance.unit();
                totalSpeed += 1 / seconds;
                outcome.computeSeconds.push_back(seconds * static_cast<double>(round.samples[rank]) * noise);
            }
            if (index % halfway >= roundsToSettle) {
                const double idealSeconds = static_cast<double>(round.totalSamples()) / totalSpeed;
                efficiencies.push_back(idealSeconds / std::ranges::max(outcome.computeSeconds));
                QVERIFY2(outcome.overhead() < 0.055 && outcome.overhead() > 0.015, qPrintable(QString::number(index)));
                localSteps.push_back(state.localSteps);
            }
            state = nextCadence({}, state, round, outcome);
        }
        const double worst = std::ranges::min(efficiencies);
        const double mean =
            std::accumulate(efficiencies.begin(), efficiencies.end(), 0.0) / static_cast<double>(efficiencies.size());
        QVERIFY2(worst > 0.8 && mean > 0.85, qPrintable(QString("%1 %2").arg(worst).arg(mean)));
        // Until the slowdown, the local steps never jump by more than a tenth.
        const auto jumps = [](int64_t a, int64_t b) { return std::abs(a - b) > a / 10; };
        const auto beforeSlowdown = localSteps.begin() + 190;
        QVERIFY(std::adjacent_find(localSteps.begin(), beforeSlowdown, jumps) == beforeSlowdown);
    }

    void aForecastFollowsTheRunsOwnRounds() {
        // A batch of 10 takes the two ranks 10 ms and 30 ms, and an all-reduce takes 300 ms.
        ClusterSpeeds cluster{.speeds = {1000, 1000.0 / 3},
                              .shares = {1, 1},
                              .allReduceSeconds = 0.3,
                              .length = {.datasetSamples = 10'000'000, .globalBatch = 20, .epochs = 1},
                              .cadence = {.localSteps = 10, .maxLocalSteps = 10}};
        QCOMPARE(idealSync(cluster, false).secondsPerSample, 0.33 / 20);
        QCOMPARE(idealSync(cluster, true).secondsPerSample, 0.315 / 20);
        QVERIFY(std::abs(idealLocalSgd(cluster, false).secondsPerSample * 400 - 0.6) < 0.001);
        QVERIFY(std::abs(idealLocalSgd(cluster, true).secondsPerSample * 400 - 0.3) < 0.001);
        cluster.cadence = {};
        // The trial had 10 local steps, and was a tenth slower than ideal. The run will settle at 200.
        const TrainingSpeed trial{.secondsPerSample = 1.1 * 0.6 / 400, .roundsPerSample = 1.0 / 400};
        const TrainingSpeed forecast = forecastLocalSgd(cluster, false, trial);
        QCOMPARE(forecast.localSteps, 200);
        QVERIFY(std::abs(forecast.secondsPerSample * 8000 / 6.3 - 1.1) < 0.01);
        cluster.drift = 0.01;
        QCOMPARE(idealLocalSgd(cluster, false).localSteps, 40); // The divergence guard holds them there.
    }
};

const bool hasCadenceTest = registerTest<CadenceTest>();

} // namespace paceline

#include "cadence_test.moc"
