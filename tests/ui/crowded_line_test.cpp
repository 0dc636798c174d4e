#include "tests/support/registry.h"
#include "ui/plots/chart_painting.h"

namespace paceline {

/// A line drawn as a stroke for each column, beside QCustomPlot's own drawing of every point.
class CrowdedLineTest : public QObject {
    Q_OBJECT

    /// It starts and ends outside the view, and is in turn noisy, flat, broken off, sparse and slowly falling.
    static std::vector<ChartPlace> lineOf(Chance& chance) {
        std::vector<ChartPlace> places = {{-3000, 80}};
        for (int step = 0; step < 4000; step += step / 1000 == 2 ? 250 : 1) {
            const double flat = step < 2000 ? 30 : 60 - step / 10'000.0;
            const double y = step < 1000 || step / 1000 == 2 ? 2 + 90 * chance.unit() : flat;
            if (step == 2000) {
                places.push_back({1999, qQNaN()});
            } else {
                places.push_back({static_cast<double>(step), y});
            }
        }
        places.push_back({9000, 2});
        return places;
    }

    static QImage pictureOf(const std::vector<ChartPlace>& places, bool crowded, double ratio, bool logarithmic) {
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
            graph->setCrowded(places);
        } else {
            std::ranges::for_each(places, [&](const ChartPlace& place) { graph->addData(place.x, place.y); });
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

    /// The pixels of one picture that have none of the other's next to them.
    static int strays(const QImage& picture, const QImage& other) {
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
                const std::vector<ChartPlace> places = lineOf(chance);
                const QImage strokes = pictureOf(places, true, ratio, logarithmic);
                const QImage line = pictureOf(places, false, ratio, logarithmic);
                QVERIFY(inkedColumns(line) > 200 * ratio);
                QCOMPARE(strays(strokes, line), 0);
                QCOMPARE(strays(line, strokes), 0);
                QCOMPARE_LE(std::abs(inkedColumns(strokes) - inkedColumns(line)), 2);
            }
        }
    }
};

const bool hasCrowdedLineTest = registerTest<CrowdedLineTest>();

} // namespace paceline

#include "crowded_line_test.moc"
