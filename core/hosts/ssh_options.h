#pragma once

#include <QStringList>

namespace paceline {

/// How OpenSSH would reach a host. libssh reads less of the configuration than OpenSSH does, so `ssh -G` is asked.
struct SshOptions {
    QString hostName;
    QString user;
    int port = 22;
    QStringList identityFiles;
    bool identitiesOnly = false;
    QString agentSocket; ///< Empty if there is no agent to use.
    QStringList knownHostsFiles;
    QString globalKnownHostsFile;
    bool acceptsNewKeys = false;
    bool needsOpenSsh = false; ///< The configuration asks for something that libssh would not obey.
    QStringList arguments;     ///< For the ssh command, up to the host's name.

    /// Throws a Failure.
    static SshOptions resolve(const QString& target, const QString& configFile);
};

} // namespace paceline
