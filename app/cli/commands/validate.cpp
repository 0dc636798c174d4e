#include "app/cli/common/commands.h"
#include "core/runfile/fields/field.h"
#include "core/runfile/validation/workload_rules.h"
#include "core/support/number_text.h"
#include "core/support/wording.h"

#include <QJsonArray>

namespace paceline {

namespace {

RunConfig readOrRefuse(const QString& file, const QStringList& overrides) {
    try {
        return readRunConfig(readRunFile(file).text, file, overrides);
    } catch (const Failure& failure) {
        RunConfig unread;
        unread.problems.append({{}, 0, failure.reason()});
        return unread;
    }
}

QJsonObject verdictOf(const RunConfig& config) {
    QJsonArray problems;
    for (const Problem& problem : config.problems) {
        problems.append(QJsonObject{{"severity", problem.warning ? "warning" : "error"},
                                    {"code", QString::fromStdString(problem.message.code)},
                                    {"key", problem.key},
                                    {"line", problem.line > 0 ? QJsonValue(problem.line) : QJsonValue()},
                                    {"message", QString::fromStdString(problem.message.english())}});
    }
    QJsonArray notes;
    for (const Message& note : config.dataNotes) {
        notes.append(QString::fromStdString(note.english()));
    }
    return {{"valid", config.isValid()},
            {"problems", problems},
            {"data_notes", notes},
            {"script_decides", workloadKind(config.settings) == WorkloadKind::Script
                                   ? QJsonValue(QJsonArray::fromStringList(decidedByScript()))
                                   : QJsonValue()},
            {"settings", config.isValid() ? QJsonValue(config.settings) : QJsonValue()},
            {"parameters", config.graph ? QJsonValue(qint64{config.graph->parameterCount()}) : QJsonValue()}};
}

} // namespace

Action validateCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Reports every problem of a run file. No host is contacted."));
    const auto file = arguments.runFile();
    const auto overrides = arguments.overrides();
    const auto json = arguments.flag("--json", Cli::tr("Prints the problems and the resolved settings as JSON"));
    return [=] {
        const RunConfig config = readOrRefuse(*file, *overrides);
        if (*json) {
            printJson(QJsonDocument(verdictOf(config)));
        } else if (printProblems(config.problems, *file)) {
            printLine(config.graph ? Cli::tr("%1 is valid. Its model has %2 parameters.")
                                         .arg(*file, countText(config.graph->parameterCount()))
                                   : Cli::tr("%1 is valid.").arg(*file));
            for (const Message& note : config.dataNotes) {
                printLine(wording(note));
            }
            if (workloadKind(config.settings) == WorkloadKind::Script) {
                printLine(Cli::tr("The script decides these for itself: %1. Paceline starts and watches it.")
                              .arg(decidedByScript().join(", ")));
            }
        }
        return config.isValid() ? exitDone : exitBadInput;
    };
}

} // namespace paceline
