#include "ui/report/report_subject.h"

namespace paceline {
namespace {

std::vector<ListedRun> describeAll(const QList<RunDirectory>& directories) {
    if (directories.size() == 1) {
        // A single run's statistics come from its full data, so its journals needn't be read a second time here.
        return {ListedRun(directories.first())};
    }
    RunLister lister;
    std::vector<ListedRun> described;
    for (const RunDirectory& directory : directories) {
        described.push_back(lister.describe(directory));
    }
    return described;
}

} // namespace

ReportSubject::ReportSubject(const QList<RunDirectory>& directories) : comparison(describeAll(directories)) {
    std::vector<const RunData*> loaded;
    for (qsizetype index = 0; index < directories.size(); ++index) {
        if (index < maxChartLines) {
            Run& run =
                runs.emplace_back(Run{.data = RunData::load(directories[index]), .title = comparison.titles[index]});
            run.diagnoses = diagnose(run.data);
            loaded.push_back(&run.data);
        }
        secrets.learn(directories[index]);
    }
    charts = ChartBuilder(loaded);
}

QList<ChartChoice> ReportSubject::chartChoices() const {
    // The loss comes first, and the accuracy second.
    QList<ChartChoice> choices = {{ChartKind::Loss}};
    for (const ChartGroup& group : chartGroups(charts.runs())) {
        for (const ChartChoice& choice : group.charts) {
            if (!choices.contains(choice)) {
                choices << choice;
            }
        }
    }
    const qsizetype accuracyIndex = choices.indexOf(ChartChoice{ChartKind::Accuracy});
    if (accuracyIndex > 0) {
        choices.move(accuracyIndex, 1);
    }
    // The chart of throughput has the total too, unless there are so many ranks that it shows their range.
    if (isComparison() || runs.front().data.state().mostRanks <= maxChartLines) {
        choices.removeAll(ChartChoice{ChartKind::TotalThroughput});
    }
    return choices;
}

} // namespace paceline
