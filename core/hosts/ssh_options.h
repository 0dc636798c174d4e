#pragma once

// Reads the user's SSH configuration for one host. libssh understands less of that file than OpenSSH does, so the
// options are taken from the output of `ssh -G`.

#include <QStringList>

namespace paceline {

/// How OpenSSH would reach a host.
struct SshOptions {
    QString hostName;
    QString user;
    int port = 22;
    QStringList identityFiles;
    bool identitiesOnly = false;
    QString agentSocket; ///< It is empty if there is no ssh-agent to use.
    QStringList knownHostsFiles;
    QString globalKnownHostsFile;
    bool acceptsNewKeys = false; ///< An unknown host key is trusted without a question.
    bool needsOpenSsh = false;   ///< The configuration asks for something that libssh would not obey.
    bool hasConnectTimeout = false;
    QStringList arguments; ///< The arguments that name this host to the ssh command.

    /// `target` is an alias or user@host:port. An empty `configFile` means the user's own. Throws a Failure.
    static SshOptions resolve(const QString& target, const QString& configFile);
};

} // namespace paceline
