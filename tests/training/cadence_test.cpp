#include "core/training/balancing/cadence.h"
#include "core/training/schedule/data_order.h"
#include "tests/support/registry.h"

namespace paceline {

class CadenceTest : public QObject {
    Q_OBJECT

    static constexpr int64_t endless = int64_t{1} << 50;

    /// The state after one full window of two replicas with a sample a batch.
    static CadenceState after(const CadenceSettings& settings, const CadenceState& state, const RoundOutcome& outcome) {
        return nextCadence(settings, state, planRound(settings, state, 2, endless), outcome);
    }

    /// The anchors after windows with the given divergences, on a link so slow that the anchor always wants to grow.
    static std::vector<int64_t> anchors(const CadenceSettings& settings, const std::vector<double>& divergences,
                                        QStringList* verdicts = nullptr) {
        std::vector<int64_t> found;
        CadenceState state = firstCadence(settings, {1, 1});
        for (const double divergence : divergences) {
            state = after(settings, state, {{1, 1}, 9, divergence});
            found.push_back(state.anchor);
            if (verdicts != nullptr) {
                verdicts->append(QString::fromStdString(std::string(verdictName(state.verdict))));
            }
        }
        return found;
    }

    static CadenceSettings anySettings(Chance& chance) {
        CadenceSettings settings;
        settings.maxAnchor = chance.from(1, 40);
        settings.anchor = chance.from(0, 1) == 0 ? std::nullopt : std::optional(chance.from(1, settings.maxAnchor));
        settings.maxBatchDiff = chance.from(0, 1) == 0 ? std::nullopt : std::optional(chance.from(0, 3));
        settings.overheadTarget = 0.01 + 0.49 * chance.unit();
        settings.rebalancing = static_cast<Rebalancing>(chance.from(0, 2));
        return settings;
    }

    static std::vector<double> anyScales(Chance& chance, size_t count) {
        std::vector<double> scales(count);
        std::ranges::generate(scales, [&] { return std::pow(10.0, 6 * chance.unit() - 3); });
        return scales;
    }

private Q_SLOTS:
    void aWorkedExample() {
        const CadenceSettings settings{.overheadTarget = 0.1};
        const CadenceState state = after(settings, firstCadence(settings, {1, 1}), {{0.1, 0.25}, 0.05});
        QCOMPARE(state.anchor, 20);
        QCOMPARE(planRound(settings, state, 2, endless).batches, (std::vector<int64_t>{50, 20}));
        QCOMPARE(planRound(settings, state, 2, 7).samples, (std::vector<int64_t>{5, 2}));
    }

    void speedsBlendByHowFarOffTheyAre() {
        Balance balance = measured(firstBalance({1, 1, 1}), {10, 10, 10}, {10, 10, 0});
        QCOMPARE(rebalanced(balance).ratios, (std::vector<double>{1, 1, 1}));
        balance = measured(balance, {1.05, 1.5, 1}, {1, 1, 1});
        QCOMPARE(balance.unitSeconds[0], 1.005);
        QCOMPARE(balance.unitSeconds[1], 1.25);
        QCOMPARE(measured(balance, {0, 0, 11}, {0, 0, 1}).unitSeconds[2], 9.0);
        balance = rebalanced(balance);
        QCOMPARE(balance.ratios[2], 1.25);
        balance.unitSeconds[1] = 1.36;
        QCOMPARE(rebalanced(balance).ratios[2], 1.25);
        balance.unitSeconds[1] = 1.38;
        QCOMPARE(rebalanced(balance).ratios[2], 1.38);
    }

    void theFirstWindowIsShortUnlessTheUserHasASay() {
        const auto limit = [](const CadenceSettings& settings, const std::vector<double>& shares) {
            return windowLimit(settings, firstCadence(settings, shares), 100);
        };
        QCOMPARE(limit({}, {1, 1}), 300);
        const CadenceState first = firstCadence({}, {1, 1});
        QCOMPARE(nextCadence({}, first, planRound({}, first, 100, 300), {{1, 1}, 9}).anchor, 20);
        QVERIFY(limit({}, {2, 1}) > endless && limit({.anchor = 9}, {1, 1}) > endless && limit({}, {1}) > endless);
        QVERIFY(windowLimit({}, after({}, firstCadence({}, {1, 1}), {{1, 1}, 0}), 100) > endless);
    }

    void smallMovesCountOnlyIfTheyLast() {
        const auto ratioAfter = [](const std::vector<double>& slowSeconds) {
            Balance balance = firstBalance({2, 1});
            for (const double seconds : slowSeconds) {
                balance.unitSeconds = {1, seconds};
                balance = rebalanced(balance);
            }
            return balance.ratios[0];
        };
        QCOMPARE(ratioAfter({2.1, 1.9, 2.12, 1.88, 2.08}), 2.0);
        QCOMPARE(ratioAfter({2.08, 2.08}), 2.0);
        QCOMPARE(ratioAfter({2.08, 2.08, 2.08}), 2.08);
    }

    void aReplicaThatIsAheadFillsItsLead() {
        const CadenceState state{8, Verdict::Clear, false, {{1, 4}, {4, 1}}};
        const RoundOutcome outcome{{8, 32}, 2, 0, false, {24, 0}};
        // It joined 24 s early and then trained for 28, of the other's 32.
        const std::vector<double> leads = leadsAfter(state.balance, outcome, {{28, 8}, {28, 8}});
        QCOMPARE(leads, (std::vector<double>{28, 0}));
        QCOMPARE(leadsAfter(state.balance, outcome, {{8, 8}, {8, 8}}), (std::vector<double>{30, 0}));
        QCOMPARE(planRound({}, state, 2, endless, leads).batches, (std::vector<int64_t>{60, 8}));
        QCOMPARE(planRound({}, state, 2, endless, {1000, 0}).batches, (std::vector<int64_t>{64, 8}));
        QCOMPARE(planRound({.maxBatchDiff = 30}, state, 2, endless, leads).batches, (std::vector<int64_t>{38, 8}));
        QCOMPARE(planRound({.rebalancing = Rebalancing::Never}, state, 2, endless, leads).batches,
                 (std::vector<int64_t>{32, 8}));
    }

    void theGuardIsAskedBeforeTheProposal() {
        QStringList verdicts;
        QCOMPARE(anchors({}, {0.01, 0.06, 0.11, 0.06, 0.01, 0, 0, 0, 0}, &verdicts),
                 (std::vector<int64_t>{20, 20, 10, 10, 20, 40, 80, 160, 200}));
        QCOMPARE(verdicts.first(5), (QStringList{"clear", "held", "halved", "held", "clear"}));
        const CadenceSettings floored{.anchor = 16};
        QCOMPARE(anchors(floored, {0.2, 0.2, 0.06, 0, 0}), (std::vector<int64_t>{8, 4, 4, 8, 16}));
        QCOMPARE(anchors({.anchor = 7, .maxAnchor = 7}, {0, 9}, &verdicts), (std::vector<int64_t>{7, 7}));
        QCOMPARE(verdicts.last(), "pinned");
    }

    void aFreeLinkShortensWindowsUntilRoundingCosts() {
        const auto settled = [](const CadenceSettings& settings, double ratio) {
            CadenceState state = firstCadence(settings, {1, 1});
            for (int round = 0; round < 20; ++round) {
                const Round window = planRound(settings, state, 2, endless);
                state = after(
                    settings, state,
                    {{static_cast<double>(window.samples[0]), ratio * static_cast<double>(window.samples[1])}, 0});
            }
            return state.anchor;
        };
        QCOMPARE(settled({}, 3), 1);
        QCOMPARE(settled({.anchor = 4}, 3), 4);
        QCOMPARE(settled({}, 1.4), 2); // Counts of 1 and 1 would lose 17%.
    }

    void aShortWindowAtAnEpochsEndMovesNothing() {
        const CadenceState state = after({}, firstCadence({}, {1, 1}), {{1, 1}, 0.04, 0.06});
        const CadenceState next = nextCadence({}, state, planRound({}, state, 2, 3), {{0.1, 0.1}, 0.04, 0.001, true});
        QCOMPARE(next.anchor, state.anchor);
        QCOMPARE(next.verdict, Verdict::Held);
    }

    void windowsCoverEachEpochOnceWithinTheLimits() {
        Chance chance;
        for (int trial = 0; trial < 1500; ++trial) {
            const CadenceSettings settings = anySettings(chance);
            const RunLength length{chance.from(1, trial % 3 == 0 ? 6 : 900), chance.from(1, 40), 2, {}, {}};
            const auto replicas = static_cast<size_t>(chance.from(1, 9));
            const std::vector<int64_t> sizes = localBatches(length.globalBatch, replicas);
            const int64_t pauseEvery = chance.from(1, 200);
            CadenceState state = firstCadence(settings, anyScales(chance, replicas));
            std::vector<int> seen(static_cast<size_t>(length.datasetSamples));
            Position at;
            int64_t beyond = 0;
            for (const int64_t last = length.lastStep(at); at.step < last;) {
                const int64_t pause = std::min(last, (at.step / pauseEvery + 1) * pauseEvery);
                const std::vector<double> leads = trial % 2 == 0 ? anyScales(chance, replicas) : std::vector<double>();
                const Round window =
                    planRound(settings, state, length.globalBatch, length.samplesUntil(at, pause) - beyond, leads);
                const auto [fewest, most] = std::ranges::minmax(window.batches);
                // An epoch's last few samples can't always be dealt out evenly.
                const int64_t smallest =
                    std::min(smallestBatch(length.globalBatch, std::ssize(sizes)), window.totalSamples());
                const int64_t batches = std::accumulate(window.batches.begin(), window.batches.end(), int64_t{0});
                const bool scarce = window.totalSamples() < smallest * (batches + 1) && window.fullness < 1;
                QVERIFY(most - fewest <= std::max<int64_t>(scarce ? 1 : 0, settings.maxBatchDiff.value_or(most)));
                QVERIFY(window.fullness < 1 || fewest == state.anchor || (!leads.empty() && fewest > state.anchor));
                for (size_t replica = 0; replica < replicas; ++replica) {
                    QVERIFY(window.samples[replica] >= window.batches[replica] * smallest);
                    QVERIFY(window.samples[replica] <= window.batches[replica] * sizes[replica] + smallest - 1);
                }
                std::for_each_n(seen.begin() + at.cursor + beyond, window.totalSamples(), [](int& count) { ++count; });
                const Position reached = length.afterSamples(at, beyond + window.totalSamples());
                QVERIFY(reached.step > at.step && reached.step <= pause);
                beyond += window.totalSamples() - (reached.samples - at.samples);
                QVERIFY(beyond >= 0 && (beyond == 0 || (reached.step < pause && reached.cursor > 0)));
                const bool leavesOne =
                    reached.cursor > 0 && reached.step < pause && length.samplesUntil(reached, pause) - beyond == 1;
                QVERIFY(!leavesOne || smallest == 1);
                at = reached;

                const RoundOutcome outcome{anyScales(chance, replicas), anyScales(chance, 1)[0], 0.13 * chance.unit(),
                                           at.cursor == 0};
                const CadenceState next = nextCadence(settings, state, window, outcome);
                const int64_t floor = std::min(settings.anchor.value_or(1), state.anchor);
                QVERIFY(next.anchor >= (next.floorSuspended ? 1 : floor) && next.anchor <= settings.maxAnchor);
                QVERIFY(next.anchor <= state.anchor * (outcome.divergence > settings.divergenceThreshold ? 1 : 2));
                QVERIFY(settings.anchor != settings.maxAnchor || next.anchor == settings.maxAnchor);
                QVERIFY(next.balance.ratios == state.balance.ratios || settings.rebalancing == Rebalancing::Always ||
                        (settings.rebalancing == Rebalancing::EachEpoch && outcome.endedEpoch));
                state = next;
            }
            QCOMPARE(seen, std::vector<int>(seen.size(), 2));
            QCOMPARE(at, (Position{2 * length.stepsPerEpoch(), 2, 0, 2 * length.datasetSamples}));
        }
    }

    void aBatchReachesAsManyRanksAsItCanWithoutSingleSamples() {
        Chance chance;
        for (int trial = 0; trial < 2000; ++trial) {
            const int64_t samples = chance.from(1, 64);
            const int64_t replicas = chance.from(1, 9);
            const int64_t fewest = chance.from(1, 2);
            const std::vector<int64_t> parts =
                batchParts(samples, anyScales(chance, static_cast<size_t>(replicas)), fewest);
            QCOMPARE(std::accumulate(parts.begin(), parts.end(), int64_t{0}), samples);
            QCOMPARE(replicas - std::ranges::count(parts, 0), std::clamp<int64_t>(samples / fewest, 1, replicas));
            for (const int64_t part : parts) {
                const std::vector<int64_t> pieces = batchPieces(part, chance.from(1, 9), chance.from(3, 9), fewest);
                QVERIFY(pieces.empty() || std::ranges::min(pieces) >= std::min(fewest, samples));
            }
        }
    }

    void resumingObeysTheNewSettings() {
        const CadenceState saved{150, Verdict::Held, false, {{1, 3}, {3, 1}}};
        QCOMPARE(resumedCadence({}, firstCadence({}, {1, 1}), saved).balance, saved.balance);
        QCOMPARE(resumedCadence({}, firstCadence({}, {1, 1, 1}), saved).balance, firstBalance({1, 1, 1}));
        const CadenceSettings fixed{.maxAnchor = 20, .rebalancing = Rebalancing::Never};
        QCOMPARE(resumedCadence(fixed, firstCadence(fixed, {1, 2}), saved),
                 (CadenceState{20, Verdict::Clear, false, firstBalance({1, 2})}));
    }

    /// Speeds up to 10x apart, each drifting by up to a third, with 2% of noise in every measurement. Halfway, one
    /// rank becomes three times slower.
    void manyDriftingRanksSettle() {
        constexpr size_t ranks = 256;
        constexpr double transfer = 0.4;
        Chance chance;
        std::vector<std::pair<double, double>> scaleAndPhase(ranks);
        std::ranges::generate(scaleAndPhase,
                              [&] { return std::pair{0.01 * std::pow(10.0, chance.unit()), 7 * chance.unit()}; });
        CadenceState state = firstCadence({}, std::vector<double>(ranks, 1));
        std::vector<double> used;
        std::vector<int64_t> anchors;
        for (int round = 0; round < 400; ++round) {
            scaleAndPhase[0].first *= round == 200 ? 3 : 1;
            const Round window = planRound({}, state, ranks, endless);
            RoundOutcome outcome{{}, transfer};
            double summedSpeed = 0;
            for (size_t rank = 0; rank < ranks; ++rank) {
                const auto [scale, phase] = scaleAndPhase[rank];
                const double seconds = scale * (1 + std::sin(phase + round / 100.0) / 3);
                summedSpeed += 1 / seconds;
                outcome.computeSeconds.push_back(seconds * static_cast<double>(window.samples[rank]) *
                                                 (0.98 + 0.04 * chance.unit()));
            }
            if (round % 200 >= 6) {
                used.push_back(static_cast<double>(window.totalSamples()) / summedSpeed /
                               std::ranges::max(outcome.computeSeconds));
                QVERIFY2(outcome.overhead() < 0.055 && outcome.overhead() > 0.015, qPrintable(QString::number(round)));
                anchors.push_back(state.anchor);
            }
            state = nextCadence({}, state, window, outcome);
        }
        const double mean = std::accumulate(used.begin(), used.end(), 0.0) / static_cast<double>(used.size());
        QVERIFY2(std::ranges::min(used) > 0.8 && mean > 0.85,
                 qPrintable(QString("%1 %2").arg(std::ranges::min(used)).arg(mean)));
        const auto jumps = [](int64_t a, int64_t b) { return std::abs(a - b) > a / 10; };
        QVERIFY(std::adjacent_find(anchors.begin(), anchors.begin() + 190, jumps) == anchors.begin() + 190);
    }
};

const bool hasCadenceTest = registerTest<CadenceTest>();

} // namespace paceline

#include "cadence_test.moc"
