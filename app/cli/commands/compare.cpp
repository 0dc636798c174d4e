#include "app/cli/commands/compare.h"

#include "app/cli/common/run_choice.h"

namespace paceline {

Comparison compareNow(const std::vector<RunDirectory>& runs) {
    RunLister lister;
    std::vector<ListedRun> described;
    std::ranges::transform(runs, std::back_inserter(described),
                           [&](const RunDirectory& run) { return lister.describe(run); });
    return Comparison(std::move(described));
}

void printComparison(const Comparison& comparison) {
    QList<QStringList> rows = {QStringList{Cli::tr("Run")} + comparison.titles};
    bool marked = false;
    for (Comparison::Row row : comparison.settings + comparison.outcomes) {
        if (row.best) {
            row.cells[*row.best] += " *";
            marked = true;
        }
        rows << QStringList{row.label} + row.cells;
    }
    // Whichever are more, runs or figures, go down the page.
    QList<QStringList> turned(rows.first().size());
    for (const QStringList& row : rows) {
        for (qsizetype column = 0; column < row.size(); ++column) {
            turned[column] << row[column];
        }
    }
    printTable(comparison.titles.size() > std::max<qsizetype>(4, comparison.settings.size()) ? turned : rows);
    if (marked) {
        printLine(Cli::tr("* is the best of the finished runs."));
    }
    if (comparison.settings.isEmpty() && comparison.runs.size() > 1) {
        printLine(Cli::tr("The runs have the same settings."));
    }
}

Action compareCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Shows how runs differ in their settings and outcomes."));
    const RunChoice choice(arguments);
    const auto json = arguments.flag("--json", Cli::tr("Prints JSON"));
    return [=] {
        const Comparison comparison = compareNow(choice.runs());
        *json ? printJson(QJsonDocument(comparison.toJson())) : printComparison(comparison);
        return exitDone;
    };
}

} // namespace paceline
