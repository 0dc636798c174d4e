#pragma once

// Starts a process that outlives its parent, and that inherits one open file from it. QProcess can't pass on a file
// descriptor, and a supervisor must inherit its run's lock.

#include "core/base/file.h"

#include <QProcessEnvironment>

namespace paceline {

/// How to start a detached process.
struct DetachedCommand {
    QString program = {};
    QStringList arguments = {};
    QProcessEnvironment environment = {};
    QString logFile = {}; ///< Standard output and standard error are appended to this file.
};

/// Starts the program in a session of its own, with `inherited` open as the descriptor `inheritedNumber`. The program
/// must fork at once and end its first process, for which this call waits. Throws a Failure if it can't be started.
void spawnDetached(const DetachedCommand& command, const FileDescriptor& inherited, int inheritedNumber);

} // namespace paceline
