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

    /// Throws a Failure.
    static SshOptions resolve(const QString& target, const QString& configFile);
};

} // namespace paceline
