#include "app/cli/commands/compare.h"

#include "app/cli/commands/commands.h"
#include "app/cli/common/run_choice.h"

namespace paceline {
namespace {

QList<QStringList> transposeTable(const QList<QStringList>& rows) {
    QList<QStringList> columns(rows.first().size());
    for (const QStringList& row : rows) {
        for (qsizetype column = 0; column < row.size(); ++column) {
            columns[column] << row[column];
        }
    }
    return columns;
}

} // namespace

Comparison compareRuns(const std::vector<RunDirectory>& runs) {
    RunLister lister;
    std::vector<ListedRun> described;
    described.reserve(runs.size());
    for (const RunDirectory& run : runs) {
        described.push_back(lister.describe(run));
    }
    return Comparison(std::move(described));
}

void printComparison(const Comparison& comparison) {
    QList<QStringList> rows = {QStringList{Cli::tr("Run")} + comparison.titles};
    bool hasBestMark = false;
    for (Comparison::Row row : comparison.settings + comparison.outcomes) {
        if (row.best) {
            row.cells[*row.best] += " *";
            hasBestMark = true;
        }
        rows << QStringList{row.label} + row.cells;
    }
    // Normally each run has a column. If there are many runs, and more runs than settings, each gets a row instead.
    constexpr qsizetype runsThatAlwaysFit = 4;
    const bool givesEachRunARow = comparison.titles.size() > std::max(runsThatAlwaysFit, comparison.settings.size());
    printTable(givesEachRunARow ? transposeTable(rows) : rows);
    if (hasBestMark) {
        printLine(Cli::tr("* is the best of the finished runs."));
    }
    if (comparison.settings.isEmpty() && comparison.runs.size() > 1) {
        printLine(Cli::tr("The runs have the same settings."));
    }
}

Action compareCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Shows how runs differ in their settings and outcomes."));
    const RunChoice choice(arguments);
    const auto json = arguments.jsonFlag();
    return [=] {
        const Comparison comparison = compareRuns(choice.runs());
        if (*json) {
            printJson(QJsonDocument(comparison.toJson()));
        } else {
            printComparison(comparison);
        }
        return exitDone;
    };
}

} // namespace paceline
