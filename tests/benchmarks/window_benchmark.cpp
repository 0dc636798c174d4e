// Times the real window on a generated run, and prints the figures as JSON. window.py drives it.
//
// window_benchmark generate FOLDER TIMES [engine-frames]
// window_benchmark measure FOLDER TIMES
//
// TIMES multiplies the length of the generated run.

#include "tests/support/generated_run.h"
#include "tests/ui/spike_check.h"
#include "ui/monitor/monitor_page.h"
#include "ui/shell/main_window.h"
#include "ui/timeline/timeline_view.h"

#include <QtWidgets>

#include <iostream>

namespace paceline {
namespace {

template <typename Work>
double millisecondsOf(const Work& work) {
    QElapsedTimer timer;
    timer.start();
    work();
    return static_cast<double>(timer.nsecsElapsed()) / 1e6;
}

double quantile(std::vector<double> times, double share) {
    std::ranges::sort(times);
    return times[static_cast<size_t>(share * static_cast<double>(times.size() - 1))];
}

/// Lays out, paints and hands to the X server all that is due.
void finishFrame() {
    QCoreApplication::sendPostedEvents();
    QCoreApplication::processEvents();
    QGuiApplication::sync();
}

void turnWheel(QWidget& widget, QPointF place, int notches) {
    QWheelEvent event(place, widget.mapToGlobal(place), {}, {0, 120 * notches}, {}, {}, Qt::NoScrollPhase, false);
    QCoreApplication::sendEvent(&widget, &event);
}

void moveMouse(QWidget& widget, QEvent::Type type, QPointF place) {
    QMouseEvent event(type, place, widget.mapToGlobal(place), Qt::LeftButton, Qt::LeftButton, {});
    QCoreApplication::sendEvent(&widget, &event);
}

/// Zooms from the whole run in to the closest view and back out, with a drag at each level. Returns the frame times.
QJsonObject panAndZoom(QWidget& widget, int levels) {
    const QPointF middle(widget.width() * 0.6, widget.height() / 2.0);
    std::vector<double> times;
    const auto frame = [&](const auto& input) {
        times.push_back(millisecondsOf([&] {
            input();
            finishFrame();
        }));
    };
    moveMouse(widget, QEvent::MouseButtonDblClick, middle);
    for (int level = 0; level < 2 * levels; ++level) {
        frame([&] { turnWheel(widget, middle, level < levels ? 1 : -1); });
        moveMouse(widget, QEvent::MouseButtonPress, middle);
        for (int move = 1; move <= 8; ++move) {
            frame([&] {
                moveMouse(widget, QEvent::MouseMove, middle + QPointF(level % 2 == 0 ? 7 * move : -7 * move, 0));
            });
        }
    }
    return {
        {"frames", static_cast<int>(times.size())}, {"median", quantile(times, 0.5)}, {"p95", quantile(times, 0.95)}};
}

/// Times a chart against a QCustomPlot of the same size that is given all the data, and keeps its defaults of adaptive
/// sampling and thin pens. For the loss, both draw the same two lines. For the throughput, QCustomPlot draws a line for
/// each rank, and Paceline draws the ranks' median and range.
QJsonObject compareWithPlainPlot(const Theme& theme, const RunData& data, ChartKind kind, QSize size) {
    ChartBuilder charts({&data});
    MetricPlot ours(theme, charts);
    QCustomPlot plain;
    std::vector<const Series*> sources = {&data.series("loss").at(1), &data.smoothedLoss().at(1)};
    if (kind == ChartKind::Throughput) {
        sources.clear();
        for (int rank = 0; rank < data.state().mostRanks; ++rank) {
            sources.push_back(&data.series("samples_per_second", rank).at(1));
        }
    }
    qint64 count = 0;
    for (const Series* series : sources) {
        QVector<QCPGraphData> points;
        std::ranges::transform(series->points(), std::back_inserter(points), [](const Point& point) {
            return QCPGraphData(static_cast<double>(point.step), point.value);
        });
        plain.addGraph()->data()->set(points, true);
        count += points.size();
    }
    plain.rescaleAxes();
    for (QWidget* plot : std::initializer_list<QWidget*>{&ours, &plain}) {
        plot->resize(size);
        plot->show();
    }
    std::vector<double> ourTimes;
    std::vector<double> plainTimes;
    for (int turn = 0; turn < 60; ++turn) {
        const double to = charts.furthestPosition(Axis::Step) * (1 - turn / 1000.0);
        finishFrame();
        ourTimes.push_back(millisecondsOf([&] { ours.display({kind}, {Axis::Step, 0, to}); }));
        plain.xAxis->setRange(0, to);
        plainTimes.push_back(millisecondsOf([&] { plain.replot(QCustomPlot::rpQueuedRefresh); }));
    }
    return {{"points", count}, {"ours", quantile(ourTimes, 0.5)}, {"plain", quantile(plainTimes, 0.5)}};
}

/// Counts the zoom levels, and those at which both charts show their spike.
QJsonObject countVisibleSpikes(MetricPlot& speed, MetricPlot& loss, const GeneratedRun& generated) {
    const auto step = static_cast<double>(generated.spikeStep());
    int zooms = 0;
    int seen = 0;
    for (int64_t steps = generated.steps; steps > 4; steps /= 2) {
        ++zooms;
        const auto length = static_cast<double>(steps);
        Q_EMIT loss.zoomRequested(step - 0.6 * length, step + 0.4 * length);
        if (showsSpike(loss, step, GeneratedRun::lossSpike) && showsSpike(speed, step, GeneratedRun::speedSpike)) {
            ++seen;
        }
    }
    return {{"zooms", zooms}, {"seen", seen}};
}

double peakMegabytes() {
    QFile status("/proc/self/status");
    const QString text = status.open(QFile::ReadOnly) ? status.readAll() : QByteArray();
    return QRegularExpression(R"(VmHWM:\s*(\d+))").match(text).captured(1).toDouble() * 1024 / 1e6;
}

QJsonObject measure(const QString& folder, const GeneratedRun& generated, const QElapsedTimer& sinceStart) {
    Theme theme(true);
    auto window = std::make_unique<MainWindow>(theme, Launcher(QCoreApplication::applicationDirPath() + "/paceline"));
    window->resize(1440, 900);
    window->open(folder);
    window->show();
    const auto* monitor = window->findChild<MonitorPage*>();
    auto& speed = *monitor->findChild<MetricPlot*>("chart0");
    auto& loss = *monitor->findChild<MetricPlot*>("chart1");
    auto& timeline = *window->findChild<TimelineView*>("timeline");
    const auto waitFor = [&](const auto& isReady) {
        while (!isReady()) {
            QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        }
        finishFrame();
        return static_cast<double>(sinceStart.elapsed()) / 1000;
    };
    const double firstPictureSeconds = waitFor([&] { return loss.pointCount() > 0 && timeline.blockCount() > 0; });
    const double wholePictureSeconds =
        waitFor([&] { return window->findChild<QLabel*>("runState")->text() == "Finished"; });
    // In a run of the smaller size, these levels end at about a hundred steps in a chart, and a few spans in the
    // timeline.
    const QJsonObject chartFrames = panAndZoom(loss, 40);
    const QJsonObject timelineFrames = panAndZoom(*timeline.viewport(), 24);
    const QJsonObject spikes = countVisibleSpikes(speed, loss, generated);
    const double megabytes = peakMegabytes();
    const QSize size = loss.size();
    window.reset();

    const RunData data = RunData::load(RunDirectory::open(folder));
    return {{"first_picture", firstPictureSeconds},
            {"whole_picture", wholePictureSeconds},
            {"charts", chartFrames},
            {"timeline", timelineFrames},
            {"spikes", spikes},
            {"megabytes", megabytes},
            {"loss", compareWithPlainPlot(theme, data, ChartKind::Loss, size)},
            {"throughput", compareWithPlainPlot(theme, data, ChartKind::Throughput, size)}};
}

} // namespace
} // namespace paceline

int main(int argc, char** argv) try {
    QElapsedTimer sinceStart;
    sinceStart.start();
    const QApplication application(argc, argv);
    const QStringList arguments = QCoreApplication::arguments();
    paceline::GeneratedRun generated;
    for (int64_t* size : {&generated.steps, &generated.rounds, &generated.timedRounds}) {
        *size *= arguments.value(3, "1").toInt();
    }
    generated.frameForEachPoint = arguments.contains("engine-frames");
    if (arguments.value(1) == "generate") {
        std::cout << generated.write(arguments.value(2)).path().toStdString() << '\n';
    } else {
        std::cout << QJsonDocument(paceline::measure(arguments.value(2), generated, sinceStart)).toJson().toStdString();
    }
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
