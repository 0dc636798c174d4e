#pragma once

// What the commands have declared, for the man page and the shells' completion.

#include <QStringList>

namespace paceline {

struct ArgumentOutline {
    QStringList names; ///< Such as -o and --output, or RUN.
    QString help;
    /// The value's placeholder; empty for a flag. These are completed: FILE, PATH, FOLDER, RUN, TAG, HOST, any that
    /// begins with KEY=, and words between bars.
    QString what;
    bool required = false;
    bool repeats = false;

    [[nodiscard]] bool isPositional() const { return !names.first().startsWith('-'); }
};

struct CommandOutline {
    QString name;
    QString description = {};
    bool hidden = false;
    QList<ArgumentOutline> arguments = {};
};

} // namespace paceline
