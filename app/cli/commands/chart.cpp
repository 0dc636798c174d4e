#include "app/cli/common/output_guard.h"
#include "app/cli/common/run_choice.h"
#include "core/export/exports.h"
#include "core/support/wording.h"
#include "ui/pictures/picture_file.h"
#include "ui/pictures/run_pictures.h"
#include "ui/report/report_subject.h"

namespace paceline {
namespace {

QString chartName(const ChartChoice& choice) {
    return (choice.kind == ChartKind::TotalThroughput ? "total_" : "") + ChartSpec(choice).metric;
}

bool hasTimeline(const ReportSubject& subject) {
    return !subject.compares() && !subject.runs.front().data.lanes().empty();
}

/// The report's charts, and then one for each other metric.
QList<ChartChoice> chartsOnOffer(const ReportSubject& subject) {
    QList<ChartChoice> choices = subject.chartChoices() + QList<ChartChoice>{{ChartKind::TotalThroughput}};
    for (const ReportSubject::Run& run : subject.runs) {
        for (const QString& metric : run.data.allMetrics()) {
            choices.append({ChartKind::Named, metric});
        }
    }
    return choices;
}

Picture namedChart(ReportSubject& subject, const QString& name, Axis axis, bool logarithmic) {
    const ChartView view{axis, 0, subject.charts.end(axis), static_cast<int>(savedChartSize.width())};
    QStringList names;
    for (ChartChoice choice : chartsOnOffer(subject)) {
        if (names.contains(chartName(choice)) || subject.charts.chart(choice, view).isEmpty()) {
            continue;
        }
        names << chartName(choice);
        if (names.last() == name) {
            choice.logarithmic = logarithmic ? std::optional(true) : std::nullopt;
            const Chart chart = subject.charts.chart(choice, view);
            if (chart.isEmpty()) {
                throw Failure(message("no_such_chart", "'%1' has no value above 0. Leave out --log.").arg(name));
            }
            Picture picture = chartPicture(chart, view, savedChartSize);
            if (!subject.compares()) {
                picture.note = subject.runs.front().title + " · " + picture.note;
            }
            return picture;
        }
    }
    if (hasTimeline(subject)) {
        names << "timeline";
    }
    throw Failure(names.isEmpty() ? message("no_such_chart", "Nothing has been recorded to make a chart of.")
                                  : message("no_such_chart", "There is no chart '%1' to draw. These have data: %2.")
                                        .arg(name)
                                        .arg(names.join(", ")));
}

} // namespace

Action chartCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Saves a chart of a run, or of several laid over each other, as PNG, SVG or PDF."));
    const RunChoice choice(arguments);
    const auto name = arguments.optional("--of", Cli::tr("A metric, or timeline; by default loss"), "NAME");
    const auto by = arguments.optional("--by", Cli::tr("What the x axis counts; by default step"), "step|time|samples");
    const auto logarithmic = arguments.flag("--log", Cli::tr("Makes the y axis logarithmic"));
    const auto out = arguments.needed("-o,--output", Cli::tr("The file to write, ending in .png, .svg or .pdf"));
    const auto force = arguments.force();
    return [=] {
        const qsizetype axis = QStringList{"step", "time", "samples"}.indexOf(by->isEmpty() ? "step" : *by);
        if (axis < 0) {
            throw Failure(message("bad_axis", "--by takes step, time or samples, not '%1'.").arg(*by));
        }
        if (*name == "timeline" && (*logarithmic || (!by->isEmpty() && *by != "time"))) {
            throw Failure(message("bad_axis", "A timeline goes by time. Leave out --by and --log."));
        }
        checkPictureName(*out);
        const std::vector<RunDirectory> runs = choice.runs();
        std::ranges::for_each(runs, [&](const RunDirectory& run) { requireApartFromRuns(run, *out); });
        if (!*force) {
            requireSameKind(*out, OutputKind::Chart);
        }
        ReportSubject subject({runs.begin(), runs.end()});
        const RunData& first = subject.runs.front().data;
        savePicture(*name == "timeline" && hasTimeline(subject)
                        ? savedTimeline(first, first.spanExtent())
                        : namedChart(subject, name->isEmpty() ? "loss" : *name, static_cast<Axis>(axis), *logarithmic),
                    *out);
        if (runs.size() > subject.runs.size()) {
            printError(
                Cli::tr("The chart shows the first %1 of the %2 runs.").arg(subject.runs.size()).arg(runs.size()));
        }
        printLine(Cli::tr("Wrote %1").arg(*out));
        return exitDone;
    };
}

} // namespace paceline
