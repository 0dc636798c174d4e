#include "core/runs/series/galloping_search.h"
#include "core/runs/series/progress_axes.h"
#include "core/runs/series/span_lane.h"
#include "tests/support/registry.h"
#include "ui/figures/chart.h"
#include "ui/figures/derived_series.h"

namespace paceline {

/// What charts and the timeline work out from a run's series and spans.
class DerivedTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void anyGuessFindsThePartition() {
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
        for (int turn = 0; turn < 200; ++turn) {
            Series& rank = ranks[static_cast<size_t>(chance.from(0, 8))];
            for (int64_t left = chance.from(0, 60); left > 0; --left) {
                const int64_t step = rank.last().value_or(Point()).step + chance.oneOf(std::array{1, 2, 3, 3, 9});
                rank.append({step, static_cast<double>(step), chance.unit()});
            }
            derived.smoothed(derived.band("own", members).median, 0.9);
        }
        std::map<int64_t, std::vector<double>> values;
        for (const Series& rank : ranks) {
            std::ranges::for_each(rank.points(), [&](const Point& point) { values[point.step] = {}; });
        }
        for (const Series& rank : ranks) {
            for (int64_t before = -9; const Point& point : rank.points()) {
                const int64_t first = point.step - before > 5 ? point.step : before + 1;
                std::for_each(values.lower_bound(first), values.upper_bound(point.step),
                              [&](auto& own) { own.second.push_back(point.value); });
                before = point.step;
            }
        }
        const DerivedSeries::Band& band = derived.band("own", members);
        QCOMPARE(band.median.points().size(), values.size());
        for (size_t index = 0; auto [step, own] : values) {
            std::ranges::sort(own);
            QCOMPARE(band.least.points()[index], (Point{step, static_cast<double>(step), own.front()}));
            QCOMPARE(band.greatest.points()[index].value, own.back());
            QCOMPARE(band.median.points()[index++].value, (own[own.size() / 2] + own[(own.size() - 1) / 2]) / 2);
        }
        QVERIFY(std::ranges::equal(derived.smoothed(band.median, 0.9).points(),
                                   DerivedSeries().smoothed(band.median, 0.9).points(),
                                   [](const Point& a, const Point& b) { return std::abs(a.value - b.value) < 1e-12; }));
        QCOMPARE(std::ranges::max(band.greatest.reduced(0, 1e4, 3), {}, &Point::value),
                 std::ranges::max(band.greatest.points(), {}, &Point::value));
    }

    void smoothingFollowsPointsThatComeLate() {
        Series series;
        DerivedSeries derived;
        series.append({2, 0, 10});
        QCOMPARE(derived.smoothed(series, 0.5).points().back().value, 10.0);
        series.merge({{1, 0, 4}});
        QCOMPARE(derived.smoothed(series, 0.5).points().back().value, (4 * 0.25 + 10 * 0.5) / 0.75);
    }

    void aStretchOfALaneCountsItsEndsInPart() {
        Chance chance;
        SpanLane lane;
        for (int index = 0; index < 500; ++index) {
            lane.append({static_cast<double>(index), static_cast<float>(chance.unit()), 0,
                         static_cast<SpanKind>(chance.from(0, 4))});
        }
        for (int trial = 0; trial < 100; ++trial) {
            const double from = 520 * chance.unit() - 10;
            const double to = from + std::pow(200, chance.unit()) - 1;
            SpanMix expected = {};
            for (const Span& span : lane.spans()) {
                expected[static_cast<size_t>(span.kind)] +=
                    std::max(0.0, std::min(to, span.end()) - std::max(from, span.start));
            }
            QVERIFY(std::ranges::equal(lane.mixBetween(from, to), expected,
                                       [](double a, double b) { return std::abs(a - b) < 1e-9; }));
        }
    }

    void samplesFollowABatchThatChanged() {
        ProgressAxes course;
        const auto report = [&](int attempt, const char* type, int step, int seconds, int samples) {
            const QJsonObject event = {{"type", type}, {"step", step}, {"seconds", seconds}, {"samples", samples}};
            course.apply({RunUpdate::Source::Rank, attempt, 0, {event}, {}, {}});
        };
        report(1, "ready", 0, 1, 0);
        report(1, "progress", 100, 11, 3200);
        report(2, "ready", 80, 15, 2560);
        report(2, "progress", 120, 23, 5120);
        QCOMPARE(course.convert(1, 90, Axis::Step, Axis::Samples), 2880.0);
        QCOMPARE(course.convert(2, 90, Axis::Step, Axis::Samples), 3200.0);
        QCOMPARE(course.convert(course.attemptAt(19, Axis::Time), 19, Axis::Time, Axis::Step), 100.0);
        QCOMPARE(course.convert(1, 13, Axis::Time, Axis::Step), 100.0);
    }

    void aBlowUpDoesNotFlattenWhatCameBefore() {
        Chart chart;
        chart.lines = {{{}, {}, ChartLine::Style::Solid, {{0, 2}, {1, 1e-3}, {2, 1e-3}, {3, 1e-3}, {4, 50}}}};
        chart.fitAxis(false);
        QVERIFY(!chart.cutOffBlowUp() && chart.greatest > 50);
        chart.lines[0].places.push_back({5, 1e18});
        chart.fitAxis(false);
        QCOMPARE(chart.cutOffBlowUp(), 1e18);
        QCOMPARE(chart.greatest, 6.0);
    }

    void anAxisHoldsAnyValues() {
        Chance chance;
        for (int trial = 0; trial < 2000; ++trial) {
            Chart chart;
            chart.logarithmic = trial % 2 == 0;
            const auto value = [&] {
                return std::pow(10.0, static_cast<double>(chance.from(-40, 40)) * chance.unit()) *
                       (chart.logarithmic ? 1 : chance.oneOf(std::array{-1, 0, 1}));
            };
            const double one = value();
            const double other = trial % 3 == 0 ? one * (1 + std::pow(10.0, chance.from(-17, 0))) : value();
            chart.lines = {{{}, {}, ChartLine::Style::Solid, {{0, one}, {1, qQNaN()}, {2, other}}}};
            chart.fitAxis(trial % 5 == 0);
            QVERIFY(chart.least <= std::min(one, other) && chart.greatest >= std::max(one, other));
            QVERIFY(chart.least < chart.greatest && chart.ticks.size() >= 2 && chart.ticks.size() <= 9);
        }
    }
};

const bool hasDerivedTest = registerTest<DerivedTest>();

} // namespace paceline

#include "derived_test.moc"
