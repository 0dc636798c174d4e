#include "ui/report/report_subject.h"

namespace paceline {
namespace {

std::vector<ListedRun> describeAll(const QList<RunDirectory>& directories) {
    RunLister lister;
    std::vector<ListedRun> described;
    for (const RunDirectory& run : directories) {
        // One run's figures come from its full data, so its journals need no second reading.
        described.push_back(directories.size() == 1 ? ListedRun(run) : lister.describe(run));
    }
    return described;
}

} // namespace

ReportSubject::ReportSubject(const QList<RunDirectory>& directories) : comparison(describeAll(directories)) {
    std::vector<const RunData*> loaded;
    for (qsizetype index = 0; index < directories.size(); ++index) {
        if (index < mostLines) {
            Run& run = runs.emplace_back(Run{RunData::load(directories[index]), comparison.titles[index], {}});
            run.diagnoses = diagnose(run.data);
            loaded.push_back(&run.data);
        }
        secrets.learn(directories[index]);
    }
    charts = Charts(loaded);
}

QList<ChartChoice> ReportSubject::chartChoices() const {
    QList<ChartChoice> choices = {{ChartKind::Loss}};
    for (const ChartGroup& group : chartGroups(charts.runs())) {
        std::ranges::copy_if(group.charts, std::back_inserter(choices),
                             [&](const ChartChoice& choice) { return !choices.contains(choice); });
    }
    // The chart of throughput has the total too, unless there are so many ranks that it shows their range.
    if (compares() || runs.front().data.state().mostRanks <= mostLines) {
        choices.removeAll(ChartChoice{ChartKind::TotalThroughput});
    }
    if (const qsizetype accuracy = choices.indexOf(ChartChoice{ChartKind::Accuracy}); accuracy > 0) {
        choices.move(accuracy, 1);
    }
    return choices;
}

} // namespace paceline
