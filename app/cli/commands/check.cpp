#include "app/cli/common/commands.h"
#include "app/cli/common/progress.h"
#include "app/cli/common/prompt.h"
#include "core/preflight/preflight.h"
#include "core/support/number_text.h"
#include "core/support/wording.h"

#include <csignal>

namespace paceline {
namespace {

void printPreflight(const Preflight& preflight) {
    QList<QStringList> rows = {{Cli::tr("HOST"), Cli::tr("CHECK"), Cli::tr("RESULT"), {}}};
    for (const Finding& finding : preflight.findings) {
        rows.append({finding.host.isEmpty() ? Cli::tr("(all)") : finding.host, topicText(finding.topic),
                     levelText(finding.level), wording(finding.text).trimmed()});
    }
    printTable(rows);
    for (const Finding& finding : preflight.findings) {
        if (!finding.log.trimmed().isEmpty()) {
            printLine(Cli::tr("\nThe end of the rank's log on %1:\n%2").arg(finding.host, indented(finding.log)));
        }
    }
    rows = {{Cli::tr("PREDICTED"), Cli::tr("SAMPLES/S"), Cli::tr("ANCHOR"), {}}};
    for (const Forecast& forecast : preflight.forecasts) {
        rows.append({wording(forecast.label), countText(forecast.samplesPerSecond), countText(forecast.anchor),
                     forecast.chosen ? Cli::tr("these settings") : QString()});
    }
    printLine({});
    if (rows.size() > 1) {
        printTable(rows);
        printLine({});
    }
    if (preflight.advice) {
        printLine(wording(*preflight.advice));
    }
    printLine(preflight.passed() ? Cli::tr("The check passed.")
                                 : Cli::tr("The check failed. What depends on the failures was not checked."));
}

} // namespace

Action checkCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Tries a run file on its hosts, and predicts its speed under each policy."));
    const auto file = arguments.runFile();
    const auto overrides = arguments.overrides();
    const auto json = arguments.flag("--json", Cli::tr("Prints JSON"));
    const auto install = arguments.install();
    return [=] {
        const RunConfig config = readRunConfig(readRunFile(*file).text, *file, *overrides);
        const auto refuse = [&](const Message& reason) {
            printError(wording(reason));
            if (*json) {
                printJson(
                    QJsonDocument(Preflight{{{{}, "workload", reason, Finding::Level::Error}}, {}, {}, {}}.toJson()));
            }
        };
        if (!printProblems(config.problems, *file)) {
            refuse(message("invalid", "The run file has problems, so no host was contacted. See 'paceline validate'."));
            return exitBadInput;
        }
        catchInterrupts();
        std::signal(SIGPIPE, SIG_IGN);
        try {
            const Preflight preflight = Preflight::run(
                config, {*install, askUser, wasInterrupted, [](const Message& text) { printError(wording(text)); }});
            *json ? printJson(QJsonDocument(preflight.toJson())) : printPreflight(preflight);
            return preflight.passed() ? exitDone : exitFailed;
        } catch (const Cancelled&) {
            refuse(message("cancelled", "The check was stopped."));
            return exitFailed;
        }
    };
}

} // namespace paceline
