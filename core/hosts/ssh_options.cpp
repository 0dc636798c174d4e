#include "core/hosts/ssh_options.h"

#include "core/config/cluster_names.h"
#include "core/support/files.h"

#include <QDir>
#include <QMultiHash>
#include <QProcess>

namespace paceline {
namespace {

QMultiHash<QString, QString> askOpenSsh(const SshTarget& target, const QString& configFile) {
    QStringList arguments = {"-G"};
    if (!configFile.isEmpty()) {
        arguments << "-F" << configFile;
    }
    if (!target.user.isEmpty()) {
        arguments << "-l" << target.user;
    }
    if (target.port) {
        arguments << "-p" << QString::number(*target.port);
    }
    QProcess ssh;
    ssh.start("ssh", arguments << "--" << target.host, QIODevice::ReadOnly);
    if (!ssh.waitForStarted()) {
        throw Failure(
            message("no_ssh", "The ssh program, which reads your SSH configuration, is missing. Install OpenSSH."));
    }
    if (!ssh.waitForFinished() || ssh.exitCode() != 0) {
        throw Failure(message("ssh_config", "The SSH configuration cannot be read: %1. Correct it.")
                          .arg(QString::fromUtf8(ssh.readAllStandardError()).simplified()));
    }
    QMultiHash<QString, QString> answers;
    for (const QString& line : QString::fromUtf8(ssh.readAllStandardOutput()).split('\n')) {
        answers.insert(line.section(' ', 0, 0), line.section(' ', 1));
    }
    return answers;
}

/// OpenSSH prints a list of files with spaces between them, and doesn't mark those within a name.
QStringList splitFiles(const QString& line) {
    QStringList files;
    for (const QString& word : line.split(' ')) {
        if (files.isEmpty() || word.startsWith('/') || word.startsWith('~')) {
            files << word;
        } else {
            files.last() += " " + word;
        }
    }
    return files;
}

} // namespace

SshOptions SshOptions::resolve(const QString& target, const QString& configFile) {
    const QMultiHash<QString, QString> answers = askOpenSsh(SshTarget::parse(target), configFile);
    for (const QString option : {"ProxyJump", "ProxyCommand", "HostKeyAlias"}) {
        if (answers.contains(option.toLower())) {
            throw Failure(message("not_available",
                                  "The SSH configuration gives %1 a %2, which is not available in this "
                                  "release. Use a host that is reached directly.")
                              .arg(target)
                              .arg(option));
        }
    }
    SshOptions options;
    options.hostName = answers.value("hostname");
    options.user = answers.value("user");
    options.port = answers.value("port").toInt();
    const auto expanded = [&](QString path) {
        path.replace("%d", QDir::homePath()).replace("%h", options.hostName).replace("%r", options.user);
        return resolvePath(path, QDir::currentPath());
    };
    for (const QString& file : answers.values("identityfile")) {
        options.identityFiles.prepend(expanded(file));
    }
    options.identitiesOnly = answers.value("identitiesonly") == "yes";
    const QString agent = answers.value("identityagent", "SSH_AUTH_SOCK");
    if (agent == "SSH_AUTH_SOCK" || agent.startsWith('$')) {
        options.agentSocket = qEnvironmentVariable(qPrintable(QString(agent).remove('$')));
    } else if (agent != "none") {
        options.agentSocket = expanded(agent);
    }
    for (const QString& file : splitFiles(answers.value("userknownhostsfile"))) {
        options.knownHostsFiles << expanded(file);
    }
    options.globalKnownHostsFile = splitFiles(answers.value("globalknownhostsfile")).first();
    options.acceptsNewKeys =
        QStringList{"false", "no", "off", "accept-new"}.contains(answers.value("stricthostkeychecking"));
    return options;
}

} // namespace paceline
