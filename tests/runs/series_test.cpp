#include "core/runs/series/series.h"
#include "core/runs/series/span_lane.h"
#include "tests/support/registry.h"

namespace paceline {

/// Tests the structures that hold a run's points and spans.
class SeriesTest : public QObject {
    Q_OBJECT

    static constexpr int columns = 16;

    /// The lowest and the highest value in each column, found by visiting every point. Values are between 0 and 1.
    static std::map<int64_t, std::pair<double, double>> extremesByColumn(const std::vector<Point>& points,
                                                                         int64_t firstStep, int64_t columnSteps) {
        std::map<int64_t, std::pair<double, double>> extremes;
        for (const Point& point : points) {
            if (point.step >= firstStep && point.step < firstStep + columns * columnSteps) {
                const int64_t column = (point.step - firstStep) / columnSteps;
                auto& [lowest, highest] = extremes.try_emplace(column, 1, 0).first->second;
                lowest = std::min(lowest, point.value);
                highest = std::max(highest, point.value);
            }
        }
        return extremes;
    }

private Q_SLOTS:
    void pointsThatComeLateTakeTheirPlaces() {
        Chance chance;
        Series inOrder;
        Series mixed;
        std::vector<Point> late;
        for (int64_t step = 0; step < 3000; ++step) {
            const Point point{step, 0, step % 97 == 0 ? qInf() : static_cast<double>(chance.from(0, 999))};
            inOrder.append(point);
            const bool comesLate = step / 200 % 2 == 0;
            if (comesLate) {
                late.push_back(point);
            } else {
                mixed.append(point);
            }
        }
        mixed.merge(late);
        QVERIFY(mixed.all() == inOrder.all() && mixed.last() == inOrder.last());
        QVERIFY(mixed.downsampled(0, 3000, 7) == inOrder.downsampled(0, 3000, 7));
    }

    void everyColumnKeepsItsExactExtremes_data() {
        QTest::addColumn<double>("first");
        QTest::addColumn<double>("last");
        QTest::addColumn<double>("noise");
        QTest::newRow("noise") << 0.0 << 0.0 << 1.0;
        QTest::newRow("rising") << 0.0 << 1.0 << 0.0;
        QTest::newRow("falling with some noise") << 0.9 << 0.0 << 0.01;
        QTest::newRow("constant") << 0.5 << 0.5 << 0.0;
    }

    void everyColumnKeepsItsExactExtremes() {
        QFETCH(double, first);
        QFETCH(double, last);
        QFETCH(double, noise);
        Chance chance;
        Series series;
        for (int64_t step = 0; step < 20'000; ++step) {
            const double value = std::lerp(first, last, static_cast<double>(step) / 20'000) + noise * chance.unit();
            series.append({step, 0, step % 997 == 0 ? qQNaN() : value});
        }
        QCOMPARE(series.notFinite().size(), 21U);
        for (int trial = 0; trial < 50; ++trial) {
            const int64_t columnSteps = chance.from(1, trial % 2 == 0 ? 900 : 9000);
            const int64_t from = chance.from(0, 2000);
            const int64_t to = from + columns * columnSteps;
            const auto kept = series.downsampled(static_cast<double>(from), static_cast<double>(to), columns);
            QVERIFY(kept.size() <= 4 * columns + 2);
            QVERIFY(std::ranges::is_sorted(kept, {}, &Point::step));
            QVERIFY(extremesByColumn(kept, from, columnSteps) == extremesByColumn(series.points(), from, columnSteps));
        }
    }

    void smoothingDoesNotClingToTheFirstValue() {
        Smoother smoother(0.9);
        QCOMPARE(smoother.next({1, 0, 10}).value, 10.0);
        QVERIFY(std::isnan(smoother.next({2, 0, qQNaN()}).value));
        QCOMPARE(smoother.next({3, 0, 0}).value, 0.9 / 0.19);
    }

    void foldedSpansKeepTheirTime() {
        Chance chance;
        SpanLane lane;
        double time = 0;
        for (uint32_t step = 0; step < 5000; ++step) {
            const bool isLongEvaluation = step == 2500;
            const auto duration = static_cast<float>(isLongEvaluation ? 100 : chance.unit());
            const SpanKind kind = isLongEvaluation ? SpanKind::Evaluation : static_cast<SpanKind>(chance.from(0, 4));
            lane.append({.start = time, .duration = duration, .step = step, .kind = kind});
            time += duration;
        }
        for (const double foldSeconds : {0.0, 3.0, 50.0}) {
            const std::vector<SpanLane::Block> blocks = lane.blocks(0, time, foldSeconds);
            SpanSeconds sum = {};
            for (const SpanLane::Block& block : blocks) {
                QVERIFY(block.count == 1 || block.end - block.start <= foldSeconds);
                std::ranges::transform(sum, block.secondsByKind, sum.begin(), std::plus());
            }
            QVERIFY(foldSeconds == 0 || static_cast<double>(blocks.size()) < 2 * time / foldSeconds);
            QVERIFY(std::ranges::equal(sum, lane.total(), [](double a, double b) { return std::abs(a - b) < 1e-6; }));
        }
    }
};

const bool hasSeriesTest = registerTest<SeriesTest>();

} // namespace paceline

#include "series_test.moc"
