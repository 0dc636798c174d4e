// `paceline chart` saves one chart of a report, the chart of any other metric, or a run's timeline, as an image file.

#include "app/cli/commands/commands.h"
#include "app/cli/common/output_guard.h"
#include "app/cli/common/run_choice.h"
#include "core/export/exports.h"
#include "ui/pictures/picture_file.h"
#include "ui/pictures/run_pictures.h"
#include "ui/report/report_subject.h"

namespace paceline {
namespace {

/// Parses the value of --by.
Axis parseChartAxis(const QString& word) {
    if (word.isEmpty() || word == "step") {
        return Axis::Step;
    }
    if (word == "time") {
        return Axis::Time;
    }
    if (word == "samples") {
        return Axis::Samples;
    }
    throw Failure(message("bad_axis", "--by takes step, time or samples, not '%1'.").arg(word));
}

/// The name by which --of chooses a chart. It is the name of its metric, which two charts of throughput share.
QString chartOptionName(const ChartChoice& choice) {
    const QString metric = ChartSpec(choice).metric;
    return choice.kind == ChartKind::TotalThroughput ? "total_" + metric : metric;
}

bool hasTimelineToDraw(const ReportSubject& subject) {
    return !subject.isComparison() && !subject.runs.front().data.lanes().empty();
}

/// A report's charts come first, so that they take precedence over the plain chart of the same metric.
QList<ChartChoice> allChartChoices(const ReportSubject& subject) {
    QList<ChartChoice> choices = subject.chartChoices();
    choices.append({.kind = ChartKind::TotalThroughput});
    for (const ReportSubject::Run& run : subject.runs) {
        for (const QString& metric : run.data.allMetrics()) {
            choices.append({.kind = ChartKind::Custom, .metric = metric});
        }
    }
    return choices;
}

/// Finds the chart with this name that has data. If there is none, it throws a Failure that lists those which have.
ChartChoice findChartWithData(ReportSubject& subject, const QString& name, const ChartView& view) {
    QStringList namesWithData;
    for (const ChartChoice& choice : allChartChoices(subject)) {
        const QString choiceName = chartOptionName(choice);
        if (namesWithData.contains(choiceName) || subject.charts.chart(choice, view).isEmpty()) {
            continue;
        }
        if (choiceName == name) {
            return choice;
        }
        namesWithData << choiceName;
    }
    if (hasTimelineToDraw(subject)) {
        namesWithData << "timeline";
    }
    if (namesWithData.isEmpty()) {
        throw Failure(message("no_such_chart", "Nothing has been recorded to make a chart of."));
    }
    throw Failure(message("no_such_chart", "There is no chart '%1' to draw. These have data: %2.")
                      .arg(name)
                      .arg(namesWithData.join(", ")));
}

/// `name` is a metric's, or `timeline`.
Picture drawNamedChart(ReportSubject& subject, const QString& name, Axis axis, bool logarithmic) {
    const ReportSubject::Run& firstRun = subject.runs.front();
    if (name == "timeline" && hasTimelineToDraw(subject)) {
        return savedTimeline(firstRun.data, firstRun.data.spanExtent());
    }
    const ChartView view{.axis = axis,
                         .from = 0,
                         .to = subject.charts.furthestPosition(axis),
                         .columns = static_cast<int>(savedChartSize.width())};
    ChartChoice choice = findChartWithData(subject, name, view);
    // Without --log, the chart keeps the scale that its kind has by default.
    choice.logarithmic = logarithmic ? std::optional(true) : std::nullopt;
    const Chart chart = subject.charts.chart(choice, view);
    if (chart.isEmpty()) {
        throw Failure(message("no_such_chart", "'%1' has no value above 0. Leave out --log.").arg(name));
    }
    Picture picture = chartPicture(chart, view, savedChartSize);
    if (!subject.isComparison()) { // A comparison names its runs in the legend.
        picture.note = firstRun.title + " · " + picture.note;
    }
    return picture;
}

} // namespace

Action chartCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Saves a chart of one run, or of several overlaid, as PNG, SVG or PDF."));
    const RunChoice choice(arguments);
    const auto name = arguments.optional("--of", Cli::tr("The metric to draw, or timeline; by default loss"), "NAME");
    const auto axisWord =
        arguments.optional("--by", Cli::tr("The x axis: step, time or samples; by default step"), "step|time|samples");
    const auto logarithmic = arguments.flag("--log", Cli::tr("Makes the y axis logarithmic"));
    const auto output = arguments.required("-o,--output", Cli::tr("The file to write, ending in .png, .svg or .pdf"));
    const auto force = arguments.forceFlag();
    return [=] {
        const Axis axis = parseChartAxis(*axisWord);
        const bool asksForAxisOtherThanTime = !axisWord->isEmpty() && axis != Axis::Time;
        const bool hasChartOnlyOption = *logarithmic || asksForAxisOtherThanTime;
        if (*name == "timeline" && hasChartOnlyOption) {
            throw Failure(message("bad_axis", "A timeline's axis is always time. Leave out --by and --log."));
        }
        checkPictureName(*output);
        const std::vector<RunDirectory> runs = choice.runs();
        for (const RunDirectory& run : runs) {
            requireApartFromRuns(run, *output);
        }
        if (!*force) {
            requireSameKind(*output, OutputKind::Chart);
        }
        ReportSubject subject({runs.begin(), runs.end()});
        savePicture(drawNamedChart(subject, name->isEmpty() ? "loss" : *name, axis, *logarithmic), *output);
        if (runs.size() > subject.runs.size()) {
            printError(
                Cli::tr("The chart shows the first %1 of the %2 runs.").arg(subject.runs.size()).arg(runs.size()));
        }
        printLine(Cli::tr("Wrote %1").arg(*output));
        return exitDone;
    };
}

} // namespace paceline
