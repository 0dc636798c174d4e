// `paceline validate` reports every error and warning of a run file. It runs none of the user's code, and contacts no
// host.

#include "app/cli/commands/commands.h"
#include "core/runfile/validation/workload_rules.h"
#include "core/support/json_codec.h"
#include "core/support/number_text.h"
#include "core/support/wording.h"

namespace paceline {
namespace {

/// A file that can't be read gives a RunConfig with that one problem, so that --json can report it like any other.
RunConfig readConfigOrProblem(const QString& file, const QStringList& overrides) {
    try {
        return readRunConfig(readRunFile(file).text, file, overrides);
    } catch (const Failure& failure) {
        RunConfig unreadable;
        unreadable.problems.append({.message = failure.reason()});
        return unreadable;
    }
}

QJsonObject validationJson(const RunConfig& config) {
    QJsonArray problems;
    for (const Problem& problem : config.problems) {
        problems.append(QJsonObject{{"severity", problem.warning ? "warning" : "error"},
                                    {"code", toJsonValue(problem.message.code)},
                                    {"key", problem.key},
                                    {"line", problem.line > 0 ? QJsonValue(problem.line) : QJsonValue()},
                                    {"message", toJsonValue(problem.message.english())}});
    }
    QJsonArray dataNotes;
    for (const Message& note : config.dataNotes) {
        dataNotes.append(toJsonValue(note.english()));
    }
    const bool usesEngine = config.settings.workloadTraits().usesEngine;
    return {{"valid", config.isValid()},
            {"problems", problems},
            {"data_notes", dataNotes},
            {"script_decides", usesEngine ? QJsonValue() : toJsonValue(settingsDecidedByScript())},
            {"settings", config.isValid() ? QJsonValue(config.settings.json) : QJsonValue()},
            {"parameters", config.graph ? toJsonValue(config.graph->parameterCount()) : QJsonValue()}};
}

void printValidConfig(const RunConfig& config, const QString& file) {
    if (config.graph) {
        const QString parameters = countText(config.graph->parameterCount());
        printLine(Cli::tr("%1 is valid. Its model has %2 parameters.").arg(file, parameters));
    } else {
        printLine(Cli::tr("%1 is valid.").arg(file));
    }
    for (const Message& note : config.dataNotes) {
        printLine(wording(note));
    }
    if (!config.settings.workloadTraits().usesEngine) {
        printLine(Cli::tr("The script decides these for itself: %1. Paceline starts and watches it.")
                      .arg(settingsDecidedByScript().join(", ")));
    }
}

} // namespace

Action validateCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Reports every problem of a run file. No host is contacted."));
    const auto file = arguments.runFile();
    const auto overrides = arguments.overrides();
    const auto json = arguments.flag("--json", Cli::tr("Prints the problems and the resolved settings as JSON"));
    return [=] {
        const RunConfig config = readConfigOrProblem(*file, *overrides);
        if (*json) {
            printJson(QJsonDocument(validationJson(config)));
        } else {
            printProblems(config.problems, *file);
            if (config.isValid()) {
                printValidConfig(config, *file);
            }
        }
        return config.isValid() ? exitDone : exitBadInput;
    };
}

} // namespace paceline
