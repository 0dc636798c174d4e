#pragma once

// A description of each command and its arguments, from which the man page and shell completion are generated.
// The class Arguments fills it in while a command declares its arguments.

#include <QStringList>

namespace paceline {

/// One option, flag or positional argument of a command.
struct ArgumentOutline {
    QStringList names = {}; ///< An option's spellings, such as -o and --output, or a positional's name, such as RUN.
    QString help = {};
    /// What stands for the value in the help. It is empty for a flag. It also decides what the shell completes: FILE,
    /// PATH, FOLDER, RUN, TAG, HOST, settings for one that begins with KEY=, or the choices of one like `warm|cold`.
    QString placeholder = {};
    bool required = false;
    bool repeats = false;

    [[nodiscard]] bool isPositional() const { return !names.first().startsWith('-'); }
    [[nodiscard]] bool takesValue() const { return !placeholder.isEmpty(); }
};

/// One subcommand of `paceline`.
struct CommandOutline {
    QString name = {};
    QString description = {};
    bool hidden = false; ///< Only Paceline itself runs the command, so the help and the man page leave it out.
    QList<ArgumentOutline> arguments = {};
};

} // namespace paceline
