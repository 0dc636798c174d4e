#include "core/runs/series/series.h"
#include "core/runs/series/span_lane.h"
#include "tests/support/registry.h"

namespace paceline {

class SeriesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void pointsThatComeLateTakeTheirPlaces() {
        Chance chance;
        Series inOrder;
        Series mixed;
        std::vector<Point> late;
        for (int64_t step = 0; step < 3000; ++step) {
            const Point point{step, 0, step % 97 == 0 ? qInf() : static_cast<double>(chance.from(0, 999))};
            inOrder.append(point);
            step / 200 % 2 == 0 ? late.push_back(point) : mixed.append(point);
        }
        mixed.merge(late);
        QVERIFY(mixed.all() == inOrder.all() && mixed.last() == inOrder.last());
        QVERIFY(mixed.reduced(0, 3000, 7) == inOrder.reduced(0, 3000, 7));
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
            const int64_t width = chance.from(1, trial % 2 == 0 ? 900 : 9000);
            const int64_t from = chance.from(0, 2000);
            const auto extremesOf = [&](const std::vector<Point>& points) {
                std::map<int64_t, std::pair<double, double>> columns;
                for (const Point& point : points) {
                    if (point.step >= from && point.step < from + 16 * width) {
                        auto& [least, most] = columns.try_emplace((point.step - from) / width, 1, 0).first->second;
                        least = std::min(least, point.value);
                        most = std::max(most, point.value);
                    }
                }
                return columns;
            };
            const auto reduced = series.reduced(static_cast<double>(from), static_cast<double>(from + 16 * width), 16);
            QVERIFY(reduced.size() <= 4 * 16 + 2);
            QVERIFY(std::ranges::is_sorted(reduced, {}, &Point::step));
            QVERIFY(extremesOf(reduced) == extremesOf(series.points()));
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
            const auto duration = static_cast<float>(step == 2500 ? 100 : chance.unit());
            lane.append({time, duration, step, static_cast<SpanKind>(step == 2500 ? 6 : chance.from(0, 4))});
            time += duration;
        }
        for (const double shortest : {0.0, 3.0, 50.0}) {
            const std::vector<SpanLane::Block> blocks = lane.blocks(0, time, shortest);
            SpanMix sum = {};
            for (const SpanLane::Block& block : blocks) {
                QVERIFY(block.count == 1 || block.end - block.start <= shortest);
                std::ranges::transform(sum, block.mix, sum.begin(), std::plus());
            }
            QVERIFY(shortest == 0 || static_cast<double>(blocks.size()) < 2 * time / shortest);
            QVERIFY(std::ranges::equal(sum, lane.total(), [](double a, double b) { return std::abs(a - b) < 1e-6; }));
        }
    }
};

const bool hasSeriesTest = registerTest<SeriesTest>();

} // namespace paceline

#include "series_test.moc"
