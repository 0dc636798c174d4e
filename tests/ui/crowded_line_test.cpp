// Tests that a line with many points in each pixel column, which is drawn as one stroke a column, looks like
// QCustomPlot's own drawing of every point.

#include "tests/support/registry.h"
#include "ui/plots/chart_painting.h"

namespace paceline {

class CrowdedLineTest : public QObject {
    Q_OBJECT

    /// Makes a line that starts and ends outside the view. It is in turn noisy, flat, broken off, sparse and slowly
    /// falling.
    static std::vector<ChartPoint> makeLine(Chance& chance) {
        std::vector<ChartPoint> points = {{-3000, 80}};
        const auto addNoise = [&](int step) { points.push_back({static_cast<double>(step), 2 + 90 * chance.unit()}); };
        for (int step = 0; step < 1000; ++step) {
            addNoise(step);
        }
        for (int step = 1000; step < 2000; ++step) {
            points.push_back({static_cast<double>(step), 30});
        }
        addNoise(2000);
        points.back() = {1999, qQNaN()}; // This makes the break.
        for (int step = 2250; step < 3000; step += 250) {
            addNoise(step);
        }
        for (int step = 3000; step < 4000; ++step) {
            points.push_back({static_cast<double>(step), 60 - step / 10'000.0});
        }
        points.push_back({9000, 2});
        return points;
    }

    static QImage drawLine(const std::vector<ChartPoint>& points, bool crowded, double ratio, bool logarithmic) {
        QCustomPlot plot;
        plot.setBufferDevicePixelRatio(ratio);
        plot.xAxis->setVisible(false);
        plot.yAxis->setVisible(false);
        plot.xAxis->setRange(-100, 4200);
        plot.yAxis->setRange(1, 100);
        plot.yAxis->setScaleType(logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
        auto* graph = new LineGraph(plot.xAxis, plot.yAxis);
        graph->setPen(QPen(Qt::black, 0));
        graph->setAntialiased(false);
        graph->setAdaptiveSampling(false);
        if (crowded) {
            graph->setCrowded(points);
        } else {
            for (const ChartPoint& point : points) {
                graph->addData(point.x, point.y);
            }
        }
        const QSize size(300, 160);
        QImage picture(size * ratio, QImage::Format_RGB32);
        picture.setDevicePixelRatio(ratio);
        picture.fill(Qt::white);
        QCPPainter painter(&picture);
        plot.toPainter(&painter, size.width(), size.height());
        painter.end();
        return picture;
    }

    static bool hasInk(const QImage& picture, QRect area) {
        area &= picture.rect();
        for (int y = area.top(); y <= area.bottom(); ++y) {
            for (int x = area.left(); x <= area.right(); ++x) {
                if (picture.pixelColor(x, y) == Qt::black) {
                    return true;
                }
            }
        }
        return false;
    }

    /// Counts the black pixels of `picture` that have no black pixel of `other` near them.
    static int strayPixels(const QImage& picture, const QImage& other) {
        int count = 0;
        for (int y = 0; y < picture.height(); ++y) {
            for (int x = 0; x < picture.width(); ++x) {
                count += hasInk(picture, {x, y, 1, 1}) && !hasInk(other, {x - 2, y - 2, 5, 5}) ? 1 : 0;
            }
        }
        return count;
    }

    static int inkedColumns(const QImage& picture) {
        int count = 0;
        for (int x = 0; x < picture.width(); ++x) {
            count += hasInk(picture, {x, 0, 1, picture.height()}) ? 1 : 0;
        }
        return count;
    }

private Q_SLOTS:
    void itLooksLikeTheLineThroughEveryPoint() {
        Chance chance;
        for (const double ratio : {1.0, 1.25, 2.0}) {
            for (const bool logarithmic : {false, true}) {
                const std::vector<ChartPoint> points = makeLine(chance);
                const QImage strokes = drawLine(points, true, ratio, logarithmic);
                const QImage line = drawLine(points, false, ratio, logarithmic);
                QVERIFY(inkedColumns(line) > 200 * ratio);
                QCOMPARE(strayPixels(strokes, line), 0);
                QCOMPARE(strayPixels(line, strokes), 0);
                QCOMPARE_LE(std::abs(inkedColumns(strokes) - inkedColumns(line)), 2);
            }
        }
    }
};

const bool hasCrowdedLineTest = registerTest<CrowdedLineTest>();

} // namespace paceline

#include "crowded_line_test.moc"
