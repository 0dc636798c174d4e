#include "core/control/detached_process.h"

#include "core/base/message.h"
#include "core/support/files.h"

#include <QScopeGuard>

#include <cerrno>
#include <csignal>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace paceline {
namespace {

/// The null-terminated array of C strings that posix_spawn() takes. It points into `strings`.
std::vector<char*> cStringArray(QByteArrayList& strings) {
    std::vector<char*> pointers;
    for (QByteArray& string : strings) {
        pointers.push_back(string.data());
    }
    pointers.push_back(nullptr);
    return pointers;
}

} // namespace

void spawnDetached(const DetachedCommand& command, const FileDescriptor& inherited, int inheritedNumber) {
    const QByteArray program = command.program.toUtf8();
    QByteArrayList arguments{program};
    for (const QString& argument : command.arguments) {
        arguments << argument.toUtf8();
    }
    QByteArrayList variables;
    for (const QString& variable : command.environment.toStringList()) {
        variables << variable.toLocal8Bit();
    }
    const FileDescriptor log = FileDescriptor::open(toPath(command.logFile), O_WRONLY | O_CREAT | O_APPEND);

    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    const auto cleanUp = qScopeGuard([&] {
        posix_spawn_file_actions_destroy(&actions);
        posix_spawnattr_destroy(&attributes);
    });

    posix_spawn_file_actions_adddup2(&actions, log.number(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, log.number(), STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&actions, inherited.number(), inheritedNumber);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addclosefrom_np(&actions, inheritedNumber + 1);

    // A signal that this process ignores must not stay ignored in the child.
    sigset_t allSignals;
    sigfillset(&allSignals);
    posix_spawnattr_setsigdefault(&attributes, &allSignals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);

    pid_t child = 0;
    const int error = posix_spawn(&child, program.constData(), &actions, &attributes, cStringArray(arguments).data(),
                                  cStringArray(variables).data());
    if (error != 0) {
        throw Failure(message("cannot_start", "Cannot start %1: %2")
                          .arg(command.program)
                          .arg(std::generic_category().message(error)));
    }
    while (::waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
        // A signal has interrupted the wait.
    }
}

} // namespace paceline
