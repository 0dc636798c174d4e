#include "app/cli/run_choice.h"
#include "core/analysis/exports.h"
#include "core/support/wording.h"
#include "ui/report/picture_file.h"
#include "ui/report/report_subject.h"
#include "ui/report/run_pictures.h"

namespace paceline {
namespace {

QString chartName(const ChartChoice& choice) {
    return (choice.kind == ChartKind::TotalThroughput ? "total_" : "") + ChartSpec(choice).metric;
}

Picture namedPicture(ReportSubject& subject, const QString& name, Axis axis, bool logarithmic) {
    const RunData& first = subject.runs.front().data;
    QStringList names;
    for (ChartChoice choice : subject.chartChoices()) {
        choice.logarithmic = logarithmic ? std::optional(true) : std::nullopt;
        const ChartView view{axis, 0, subject.charts.end(axis), static_cast<int>(savedChartSize.width())};
        if (const Chart chart = subject.charts.chart(choice, view); !chart.isEmpty()) {
            names << chartName(choice);
            if (names.last() == name) {
                return chartPicture(chart, view, savedChartSize);
            }
        }
    }
    if (!subject.compares() && !first.lanes().empty()) {
        names << "timeline";
        if (names.last() == name) {
            return savedTimeline(first, first.spanExtent());
        }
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
    return [=] {
        const qsizetype axis = QStringList{"step", "time", "samples"}.indexOf(by->isEmpty() ? "step" : *by);
        if (axis < 0) {
            throw Failure(message("bad_axis", "--by takes step, time or samples, not '%1'.").arg(*by));
        }
        checkPictureName(*out);
        const std::vector<RunDirectory> runs = choice.runs();
        std::ranges::for_each(runs, [&](const RunDirectory& run) { requireApartFromRuns(run, *out); });
        ReportSubject subject({runs.begin(), runs.end()});
        savePicture(namedPicture(subject, name->isEmpty() ? "loss" : *name, static_cast<Axis>(axis), *logarithmic),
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
