// Times the real window on a generated run, and prints the figures as JSON. window.py drives it.
//
// window_benchmark generate FOLDER TIMES [engine-frames]
// window_benchmark measure FOLDER TIMES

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

/// From the whole run down to the closest view and back, with a drag at each level.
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

/// The chart's data, whole, in a QCustomPlot of the same size with its defaults: adaptive sampling, thin pens. For the
/// loss both draw the same two lines. For the throughput it draws a line a rank, where ours draws their median and
/// range.
QJsonObject againstPlain(const Theme& theme, const RunData& data, ChartKind kind, QSize size) {
    Charts charts({&data});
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
    std::vector<double> own;
    std::vector<double> other;
    for (int turn = 0; turn < 60; ++turn) {
        const double to = charts.end(Axis::Step) * (1 - turn / 1000.0);
        finishFrame();
        own.push_back(millisecondsOf([&] { ours.display({kind}, {Axis::Step, 0, to}); }));
        plain.xAxis->setRange(0, to);
        other.push_back(millisecondsOf([&] { plain.replot(QCustomPlot::rpQueuedRefresh); }));
    }
    return {{"points", count}, {"ours", quantile(own, 0.5)}, {"plain", quantile(other, 0.5)}};
}

QJsonObject spikes(MetricPlot& speed, MetricPlot& loss, const GeneratedRun& generated) {
    const auto step = static_cast<double>(generated.spikeStep());
    int zooms = 0;
    int seen = 0;
    for (int64_t steps = generated.steps; steps > 4; steps /= 2, ++zooms) {
        const auto length = static_cast<double>(steps);
        Q_EMIT loss.zoomRequested(step - 0.6 * length, step + 0.4 * length);
        seen += showsSpike(loss, step, GeneratedRun::lossSpike) && showsSpike(speed, step, GeneratedRun::speedSpike)
                    ? 1
                    : 0;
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
    QJsonObject figures;
    auto window = std::make_unique<MainWindow>(theme, Launcher(QCoreApplication::applicationDirPath() + "/paceline"));
    window->resize(1440, 900);
    window->open(folder);
    window->show();
    const auto* monitor = window->findChild<MonitorPage*>();
    auto& speed = *monitor->findChild<MetricPlot*>("chart0");
    auto& loss = *monitor->findChild<MetricPlot*>("chart1");
    auto& timeline = *window->findChild<TimelineView*>("timeline");
    const auto waitFor = [&](const auto& holds) {
        while (!holds()) {
            QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        }
        finishFrame();
        return static_cast<double>(sinceStart.elapsed()) / 1000;
    };
    figures["first_picture"] = waitFor([&] { return loss.pointCount() > 0 && timeline.blockCount() > 0; });
    figures["whole_picture"] = waitFor([&] { return window->findChild<QLabel*>("runState")->text() == "Finished"; });
    // Down to about a hundred steps in a chart, and to a few spans in the timeline, at the smaller size.
    figures["charts"] = panAndZoom(loss, 40);
    figures["timeline"] = panAndZoom(*timeline.viewport(), 24);
    figures["spikes"] = spikes(speed, loss, generated);
    figures["megabytes"] = peakMegabytes();
    const QSize size = loss.size();
    window.reset();

    const RunData data = RunData::load(RunDirectory::open(folder));
    figures["loss"] = againstPlain(theme, data, ChartKind::Loss, size);
    figures["throughput"] = againstPlain(theme, data, ChartKind::Throughput, size);
    return figures;
}

} // namespace
} // namespace paceline

int main(int count, char** words) try {
    QElapsedTimer sinceStart;
    sinceStart.start();
    const QApplication application(count, words);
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
