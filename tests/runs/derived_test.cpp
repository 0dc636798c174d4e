#include "core/runs/series/galloping_search.h"
#include "core/runs/series/progress_axes.h"
#include "core/runs/series/span_lane.h"
#include "tests/support/registry.h"
#include "ui/figures/chart.h"
#include "ui/figures/derived_series.h"

#include <numeric>

namespace paceline {

/// Tests what charts and the timeline compute from a run's series and spans.
class DerivedTest : public QObject {
    Q_OBJECT

    /// The values that a band should be made of, at each step at which any rank has a point. A point also counts for
    /// the steps since its rank's point before, unless the gap is so long that the rank was away.
    static std::map<int64_t, std::vector<double>> sortedValuesByStep(const std::vector<Series>& ranks) {
        constexpr int64_t longestCoveredGap = 5;
        std::map<int64_t, std::vector<double>> valuesByStep;
        for (const Series& rank : ranks) {
            for (const Point& point : rank.points()) {
                valuesByStep[point.step] = {};
            }
        }
        for (const Series& rank : ranks) {
            int64_t previousStep = -9; // The first point covers only its own step.
            for (const Point& point : rank.points()) {
                const int64_t firstStep = point.step - previousStep > longestCoveredGap ? point.step : previousStep + 1;
                const auto end = valuesByStep.upper_bound(point.step);
                for (auto covered = valuesByStep.lower_bound(firstStep); covered != end; ++covered) {
                    covered->second.push_back(point.value);
                }
                previousStep = point.step;
            }
        }
        for (auto& [step, values] : valuesByStep) {
            std::ranges::sort(values);
        }
        return valuesByStep;
    }

private Q_SLOTS:
    void gallopingSearchIsRightForAnyGuess() {
        for (size_t size = 0; size < 40; ++size) {
            std::vector<size_t> items(size);
            std::iota(items.begin(), items.end(), 0);
            for (size_t point = 0; point <= size; ++point) {
                for (size_t guess = 0; guess < size + 3; ++guess) {
                    QCOMPARE(partitionNear(items, guess, [&](size_t item) { return item < point; }), point);
                }
            }
        }
    }

    void aBandIsExactHoweverItsRanksArrive() {
        Chance chance;
        std::vector<Series> ranks(9);
        std::vector<const Series*> members;
        std::ranges::transform(ranks, std::back_inserter(members), [](const Series& rank) { return &rank; });
        DerivedSeries derived;
        // The ranks' points arrive in random bursts, and the band is brought up to date after each.
        for (int burst = 0; burst < 200; ++burst) {
            Series& rank = ranks[static_cast<size_t>(chance.from(0, 8))];
            for (int64_t pointsLeft = chance.from(0, 60); pointsLeft > 0; --pointsLeft) {
                const int64_t step = rank.last().value_or(Point()).step + chance.oneOf(std::array{1, 2, 3, 3, 9});
                rank.append({step, static_cast<double>(step), chance.unit()});
            }
            derived.smoothed(derived.band("metric", members).median, 0.9);
        }

        const std::map<int64_t, std::vector<double>> expected = sortedValuesByStep(ranks);
        const DerivedSeries::Band& band = derived.band("metric", members);
        QCOMPARE(band.median.points().size(), expected.size());
        size_t index = 0;
        for (const auto& [step, values] : expected) {
            const double median = (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
            QCOMPARE(band.minimum.points()[index], (Point{step, static_cast<double>(step), values.front()}));
            QCOMPARE(band.maximum.points()[index].value, values.back());
            QCOMPARE(band.median.points()[index].value, median);
            ++index;
        }
        // Smoothing burst by burst gives the same as smoothing all at once.
        QVERIFY(std::ranges::equal(derived.smoothed(band.median, 0.9).points(),
                                   DerivedSeries().smoothed(band.median, 0.9).points(),
                                   [](const Point& a, const Point& b) { return std::abs(a.value - b.value) < 1e-12; }));
        QCOMPARE(std::ranges::max(band.maximum.downsampled(0, 1e4, 3), {}, &Point::value),
                 std::ranges::max(band.maximum.points(), {}, &Point::value));
    }

    void smoothingFollowsPointsThatComeLate() {
        Series series;
        DerivedSeries derived;
        series.append({2, 0, 10});
        QCOMPARE(derived.smoothed(series, 0.5).points().back().value, 10.0);
        series.merge({{1, 0, 4}});
        QCOMPARE(derived.smoothed(series, 0.5).points().back().value, (4 * 0.25 + 10 * 0.5) / 0.75);
    }

    void anIntervalOfALaneCountsTheSpansAtItsEndsInPart() {
        Chance chance;
        SpanLane lane;
        for (int index = 0; index < 500; ++index) {
            lane.append({static_cast<double>(index), static_cast<float>(chance.unit()), 0,
                         static_cast<SpanKind>(chance.from(0, 4))});
        }
        for (int trial = 0; trial < 100; ++trial) {
            const double from = 520 * chance.unit() - 10;
            const double to = from + std::pow(200, chance.unit()) - 1;
            SpanSeconds expected = {};
            for (const Span& span : lane.spans()) {
                expected[static_cast<size_t>(span.kind)] +=
                    std::max(0.0, std::min(to, span.end()) - std::max(from, span.start));
            }
            QVERIFY(std::ranges::equal(lane.secondsBetween(from, to), expected,
                                       [](double a, double b) { return std::abs(a - b) < 1e-9; }));
        }
    }

    void samplesFollowABatchSizeThatChanged() {
        ProgressAxes axes;
        const auto report = [&](int attempt, double seconds, const auto& body) {
            const RankEvent event{.seconds = seconds, .body = body};
            axes.apply({.source = JournalSource::Rank, .attempt = attempt, .index = 0, .rankEvents = {event}});
        };
        // The first attempt has batches of 32. The second goes back to step 80, and has batches of 64.
        report(1, 1, ReadyEvent{.step = 0, .samples = 0});
        report(1, 11, ProgressEvent{.step = 100, .samples = 3200});
        report(2, 15, ReadyEvent{.step = 80, .samples = 2560});
        report(2, 23, ProgressEvent{.step = 120, .samples = 5120});
        QCOMPARE(axes.convert(1, 90, Axis::Step, Axis::Samples), 2880.0);
        QCOMPARE(axes.convert(2, 90, Axis::Step, Axis::Samples), 3200.0);
        QCOMPARE(axes.convert(axes.attemptAt(19, Axis::Time), 19, Axis::Time, Axis::Step), 100.0);
        QCOMPARE(axes.convert(1, 13, Axis::Time, Axis::Step), 100.0);
    }

    void aBlowUpDoesNotFlattenWhatCameBefore() {
        Chart chart;
        chart.lines = {{{}, {}, ChartLine::Style::Solid, {{0, 2}, {1, 1e-3}, {2, 1e-3}, {3, 1e-3}, {4, 50}}}};
        chart.fitAxis(false);
        QVERIFY(!chart.cutOffBlowUp() && chart.maximum > 50);
        chart.lines[0].points.push_back({5, 1e18});
        chart.fitAxis(false);
        QCOMPARE(chart.cutOffBlowUp(), 1e18);
        QCOMPARE(chart.maximum, 6.0);
    }

    void anAxisHoldsAnyValues() {
        Chance chance;
        for (int trial = 0; trial < 2000; ++trial) {
            Chart chart;
            chart.logarithmic = trial % 2 == 0;
            const auto randomValue = [&] {
                const auto largestExponent = static_cast<double>(chance.from(-40, 40));
                const double magnitude = std::pow(10.0, largestExponent * chance.unit());
                const int sign = chart.logarithmic ? 1 : chance.oneOf(std::array{-1, 0, 1});
                return sign * magnitude;
            };
            const bool areClose = trial % 3 == 0;
            const double first = randomValue();
            const double second = areClose ? first * (1 + std::pow(10.0, chance.from(-17, 0))) : randomValue();
            chart.lines = {{{}, {}, ChartLine::Style::Solid, {{0, first}, {1, qQNaN()}, {2, second}}}};
            chart.fitAxis(trial % 5 == 0);
            QVERIFY(chart.minimum <= std::min(first, second) && chart.maximum >= std::max(first, second));
            QVERIFY(chart.minimum < chart.maximum && chart.ticks.size() >= 2 && chart.ticks.size() <= 9);
        }
    }
};

const bool hasDerivedTest = registerTest<DerivedTest>();

} // namespace paceline

#include "derived_test.moc"
