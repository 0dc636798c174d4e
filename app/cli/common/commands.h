#pragma once

// Each command is a file. It adds its options to the parser, and returns what to do once they are read.

#include "app/cli/common/outline.h"
#include "app/cli/common/terminal.h"
#include "core/control/launcher.h"

#include <QCoreApplication>

namespace CLI { // NOLINT(readability-identifier-naming): the namespace of CLI11
class App;
}

namespace paceline {

/// Returns the exit status. A Failure that it throws is bad input.
using Action = std::function<int()>;

constexpr int exitDone = 0;
constexpr int exitFailed = 1;
constexpr int exitBadInput = 2;

/// Declares a command's arguments as QStrings that are filled in when the command line has been read.
class Arguments {
public:
    template <typename T>
    using Value = std::shared_ptr<const T>;

    /// What is declared goes both to the parser and into `outline`.
    Arguments(CLI::App& command, CommandOutline& outline) : command_(command), outline_(outline) {}

    void describe(const QString& text);
    void hide();
    Value<QString> needed(const char* name, const QString& help, const QStringList& choices = {});
    /// `what` is the value's placeholder: see ArgumentOutline. By default it is PATH for --output.
    Value<QString> optional(const char* name, const QString& help, const QString& what = {});
    Value<QStringList> repeated(const char* name, const char* what, const QString& help);
    /// Any number of positional arguments, or none.
    Value<QStringList> words(const char* name, const QString& help);
    Value<QStringList> overrides();
    Value<QStringList> assignments();
    Value<bool> install();
    Value<bool> queue();
    Value<bool> force();
    /// Empty for the last.
    Value<QString> checkpoint();
    Value<bool> flag(const char* name, const QString& help);
    Value<QString> runFile();
    Value<QString> run();

private:
    ArgumentOutline& record(const char* name, const QString& help, const QString& what);

    CLI::App& command_;
    CommandOutline& outline_;
};

/// For the strings of the command line.
class Cli {
    Q_DECLARE_TR_FUNCTIONS(paceline::Cli)
};

Launcher ownLauncher();

Action runCommand(Arguments& arguments);
Action validateCommand(Arguments& arguments);
Action checkCommand(Arguments& arguments);
Action planCommand(Arguments& arguments);
Action filesCommand(Arguments& arguments);
Action fetchCommand(Arguments& arguments);
Action statusCommand(Arguments& arguments);
Action listCommand(Arguments& arguments);
Action watchCommand(Arguments& arguments);
Action logsCommand(Arguments& arguments);
Action stopCommand(Arguments& arguments);
Action resumeCommand(Arguments& arguments);
Action patchCommand(Arguments& arguments);
Action sweepCommand(Arguments& arguments);
Action compareCommand(Arguments& arguments);
Action tagCommand(Arguments& arguments);
Action noteCommand(Arguments& arguments);
Action cloneCommand(Arguments& arguments);
Action deleteCommand(Arguments& arguments);
Action importCommand(Arguments& arguments);
Action reportCommand(Arguments& arguments);
Action chartCommand(Arguments& arguments);
Action exportCommand(Arguments& arguments);
Action runtimeCommand(Arguments& arguments);
Action demoCommand(Arguments& arguments);
Action schemaCommand(Arguments& arguments);
Action superviseCommand(Arguments& arguments);

} // namespace paceline
