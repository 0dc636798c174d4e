#include "app/cli/commands/completion.h"
#include "app/cli/commands/manual.h"
#include "app/cli/common/commands.h"
#include "app/cli/common/prompt.h"
#include "core/hosts/openssh_host.h"
#include "core/support/language.h"
#include "core/support/wording.h"

#include <CLI/CLI.hpp>
#include <QGuiApplication>
#include <QLoggingCategory>

#include <iostream>

namespace paceline {

Launcher ownLauncher() {
    return Launcher(QCoreApplication::applicationFilePath(), canAsk());
}

namespace {

/// As the SSH_ASKPASS of an ssh that Paceline has started.
int relay(const QString& prompt) {
    const std::optional<QString> answer = relayQuestion(prompt);
    std::cout << answer.value_or("").toStdString() << '\n';
    return answer ? exitDone : exitFailed;
}

/// Drawing text takes Qt's fonts, which take a platform: one that needs no display, and nothing of the desktop.
std::unique_ptr<QCoreApplication> makeApplication(int& count, char** words, std::string_view command) {
    if (command != "report" && command != "chart" && command != "demo") {
        return std::make_unique<QCoreApplication>(count, words);
    }
    qputenv("QT_QPA_PLATFORM", "offscreen");
    std::ranges::for_each(std::array{"QT_QPA_PLATFORMTHEME", "QT_IM_MODULE", "DISPLAY"}, qunsetenv);
    // Qt warns of a missing XDG_RUNTIME_DIR as it starts, as under cron. Nothing here needs that folder.
    QLoggingCategory::setFilterRules("default.warning=false");
    auto application = std::make_unique<QGuiApplication>(count, words);
    QLoggingCategory::setFilterRules({});
    return application;
}

int dispatch(int count, char** words) {
    if (count == 2 && qEnvironmentVariableIsSet(askPassVariable)) {
        return relay(words[1]);
    }
    const std::vector<std::pair<QString, Action (*)(Arguments&)>> commands = {
        {"run", runCommand},         {"validate", validateCommand}, {"check", checkCommand},
        {"plan", planCommand},       {"status", statusCommand},     {"list", listCommand},
        {"watch", watchCommand},     {"logs", logsCommand},         {"stop", stopCommand},
        {"resume", resumeCommand},   {"patch", patchCommand},       {"import", importCommand},
        {"report", reportCommand},   {"chart", chartCommand},       {"export", exportCommand},
        {"runtime", runtimeCommand}, {"files", filesCommand},       {"sweep", sweepCommand},
        {"compare", compareCommand}, {"tag", tagCommand},           {"note", noteCommand},
        {"clone", cloneCommand},     {"delete", deleteCommand},     {"demo", demoCommand},
        {"schema", schemaCommand},   {"fetch", fetchCommand},       {"supervise", superviseCommand},
    };
    CLI::App parser(Cli::tr("Trains a PyTorch model on local and SSH hosts.").toStdString(), "paceline");
    parser.set_version_flag("--version", PACELINE_VERSION);
    parser.require_subcommand(1);
    std::map<const CLI::App*, Action> actions;
    QList<CommandOutline> outlines;
    QStringList names;
    for (const auto& [name, declare] : commands) {
        CLI::App* command = parser.add_subcommand(name.toStdString());
        Arguments arguments(*command, outlines.emplace_back(CommandOutline{name}));
        actions[command] = declare(arguments);
        names << name;
    }
    outlines.removeIf([](const CommandOutline& outline) { return outline.hidden; });
    const QString first = count > 1 ? words[1] : "-";
    // These two serve the shells and the build. Their arguments are taken as they are, which the parser wouldn't do.
    if (first == "complete" && (count == 3 || count == 4)) {
        printCompletions(outlines, words[2], count == 4 ? std::optional<QString>(words[3]) : std::nullopt);
        return exitDone;
    }
    if (first == "manual" && count == 3) {
        printLine(words[2] == std::string_view("settings") ? settingsManual() : commandsManual(outlines));
        return exitDone;
    }
    if (!first.startsWith('-') && !names.contains(first)) {
        const QString nearest = nearestName(first, names);
        printError(nearest.isEmpty()
                       ? Cli::tr("There is no command '%1' in this release. See 'paceline --help'.").arg(first)
                       : Cli::tr("There is no command '%1'. Did you mean %2?").arg(first, nearest));
        return exitBadInput;
    }
    try {
        parser.parse(count, words);
    } catch (const CLI::ParseError& error) {
        return parser.exit(error) == 0 ? exitDone : exitBadInput;
    }
    return actions.at(parser.get_subcommands().front())();
}

} // namespace
} // namespace paceline

int main(int count, char** words) {
    int own = 1;
    const std::unique_ptr<QCoreApplication> application =
        paceline::makeApplication(own, words, count > 1 ? words[1] : "");
    // What programs read, and what a supervisor stores, is English. Viewers translate the latter themselves.
    const bool describesItself = count > 1 && QStringList{"schema", "manual"}.contains(words[1]);
    if (!describesItself && std::none_of(words + 1, words + count, [](std::string_view word) {
            return word == "--json" || word == "supervise";
        })) {
        paceline::useLanguage();
    } else {
        QLocale::setDefault(QLocale::c());
    }
    try {
        return paceline::dispatch(count, words);
    } catch (const std::exception& error) {
        const paceline::Message reason = paceline::reasonOf(error);
        paceline::printError(paceline::wording(reason));
        return reason.code == "internal_error" || reason.code == "no_answer" ? paceline::exitFailed
                                                                             : paceline::exitBadInput;
    }
}
