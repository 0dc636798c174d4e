// The entry point of `paceline`, the command line. It parses the arguments with CLI11 and runs one of the commands in
// app/cli/commands.
//
// The same program has four hidden jobs. It is a run's supervisor (`supervise`), it completes command lines for the
// shells (`complete`), it generates the man pages for the build (`manual`), and it is the SSH_ASKPASS of the ssh
// processes that Paceline starts.

#include "app/cli/commands/commands.h"
#include "app/cli/commands/completion.h"
#include "app/cli/commands/manual.h"
#include "core/hosts/openssh_host.h"
#include "core/support/language.h"
#include "core/support/wording.h"

#include <CLI/CLI.hpp>
#include <QGuiApplication>
#include <QLoggingCategory>

#include <iostream>

namespace paceline {
namespace {

/// A command's name, and the function that declares its arguments and returns its action.
struct CommandEntry {
    const char* name;
    Action (*declare)(Arguments&);
};

/// The help and the man page list the commands in this order.
constexpr auto commandTable = std::to_array<CommandEntry>({
    {"run", runCommand},           {"validate", validateCommand},
    {"check", checkCommand},       {"plan", planCommand},
    {"status", statusCommand},     {"list", listCommand},
    {"watch", watchCommand},       {"logs", logsCommand},
    {"stop", stopCommand},         {"resume", resumeCommand},
    {"patch", patchCommand},       {"import", importCommand},
    {"report", reportCommand},     {"chart", chartCommand},
    {"export", exportCommand},     {"runtime", runtimeCommand},
    {"selftest", selftestCommand}, {"files", filesCommand},
    {"sweep", sweepCommand},       {"compare", compareCommand},
    {"tag", tagCommand},           {"note", noteCommand},
    {"clone", cloneCommand},       {"delete", deleteCommand},
    {"demo", demoCommand},         {"schema", schemaCommand},
    {"fetch", fetchCommand},       {"supervise", superviseCommand},
});

/// What the commands have declared.
struct DeclaredCommands {
    QMap<QString, Action> actions;  ///< By the command's name.
    QStringList names;              ///< In the order of the table.
    QList<CommandOutline> outlines; ///< Hidden commands are left out.
};

DeclaredCommands declareCommands(CLI::App& parser) {
    DeclaredCommands declared;
    for (const CommandEntry& command : commandTable) {
        CommandOutline outline{.name = command.name};
        Arguments arguments(*parser.add_subcommand(command.name), outline);
        declared.actions[command.name] = command.declare(arguments);
        declared.names << command.name;
        if (!outline.hidden) {
            declared.outlines << outline;
        }
    }
    return declared;
}

/// Serves as ssh's SSH_ASKPASS: it passes the prompt on to the process that started ssh, and prints the answer.
int answerAsAskPass(const QString& prompt) {
    const std::optional<QString> answer = relayQuestion(prompt);
    std::cout << answer.value_or("").toStdString() << '\n';
    return answer ? exitDone : exitFailed;
}

QString unknownCommandText(const QString& typed, const QStringList& names) {
    const QString nearest = nearestName(typed, names);
    if (nearest.isEmpty()) {
        return Cli::tr("There is no command '%1' in this release. See 'paceline --help'.").arg(typed);
    }
    return Cli::tr("There is no command '%1'. Did you mean %2?").arg(typed, nearest);
}

/// Runs the command that the arguments name, and returns its exit status.
int runCommandLine(int argc, char** argv) {
    if (argc == 2 && qEnvironmentVariableIsSet(askPassVariable)) {
        return answerAsAskPass(argv[1]);
    }
    CLI::App parser(Cli::tr("Trains a PyTorch model on local and SSH hosts.").toStdString(), "paceline");
    parser.set_version_flag("--version", PACELINE_VERSION);
    parser.require_subcommand(1);
    const DeclaredCommands commands = declareCommands(parser);

    const QString firstWord = argc > 1 ? argv[1] : "";
    // `complete` and `manual` bypass the parser, because their arguments must be taken exactly as they are.
    if (firstWord == "complete" && (argc == 3 || argc == 4)) {
        printCompletions(commands.outlines, argv[2], argc == 4 ? std::optional<QString>(argv[3]) : std::nullopt);
        return exitDone;
    }
    if (firstWord == "manual" && argc == 3) {
        printLine(argv[2] == std::string_view("settings") ? settingsManual() : commandsManual(commands.outlines));
        return exitDone;
    }
    const bool namesACommand = argc > 1 && !firstWord.startsWith('-');
    if (namesACommand && !commands.names.contains(firstWord)) {
        printError(unknownCommandText(firstWord, commands.names));
        return exitBadInput;
    }
    try {
        parser.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        // CLI11 also throws for --help and --version. exit() prints the text or the error, and returns 0 for those two.
        return parser.exit(error) == 0 ? exitDone : exitBadInput;
    }
    const QString chosenName = QString::fromStdString(parser.get_subcommands().front()->get_name());
    return commands.actions[chosenName]();
}

/// Only the commands that draw text get a QGuiApplication, because Qt's fonts need one. It uses the offscreen platform,
/// so it works without a display. `argc` must outlive the application.
std::unique_ptr<QCoreApplication> makeApplication(int& argc, char** argv, const QString& command) {
    const bool drawsText = command == "report" || command == "chart" || command == "demo";
    if (!drawsText) {
        return std::make_unique<QCoreApplication>(argc, argv);
    }
    qputenv("QT_QPA_PLATFORM", "offscreen");
    for (const char* desktopVariable : {"QT_QPA_PLATFORMTHEME", "QT_IM_MODULE", "DISPLAY"}) {
        qunsetenv(desktopVariable);
    }
    // As it starts, Qt warns if XDG_RUNTIME_DIR isn't set, as under cron. Nothing here needs that folder.
    QLoggingCategory::setFilterRules("default.warning=false");
    auto application = std::make_unique<QGuiApplication>(argc, argv);
    QLoggingCategory::setFilterRules({});
    return application;
}

/// Output that programs read is in English, with the C locale's numbers. So is what a supervisor stores, since its
/// viewers translate that themselves.
bool mustWriteEnglish(const QStringList& arguments) {
    const QString command = arguments.value(0);
    return command == "schema" || command == "manual" || arguments.contains("--json") ||
           arguments.contains("supervise");
}

/// Prints an exception that no command has handled, and returns the exit status. A Failure is blamed on the input,
/// unless it reports a bug or a supervisor that doesn't answer.
int reportUnhandledError(const std::exception& error) {
    const Message reason = reasonOf(error);
    printError(wording(reason));
    return reason.code == "internal_error" || reason.code == "no_answer" ? exitFailed : exitBadInput;
}

} // namespace
} // namespace paceline

int main(int argc, char** argv) {
    using namespace paceline;
    const QStringList arguments(argv + 1, argv + argc);
    int argcForQt = 1; // Qt is shown only the program's name, so that it takes none of the options for its own.
    const std::unique_ptr<QCoreApplication> application = makeApplication(argcForQt, argv, arguments.value(0));
    if (mustWriteEnglish(arguments)) {
        QLocale::setDefault(QLocale::c());
    } else {
        useLanguage();
    }
    try {
        return runCommandLine(argc, argv);
    } catch (const std::exception& error) {
        return reportUnhandledError(error);
    }
}
