#include "core/hosts/ssh_options.h"

#include "core/runfile/fields/cluster_names.h"
#include "core/support/files.h"

#include <QDir>
#include <QMultiHash>
#include <QProcess>

namespace paceline {
namespace {

QStringList sshArguments(const SshTarget& target, const QString& configFile) {
    QStringList arguments;
    if (!configFile.isEmpty()) {
        arguments << "-F" << configFile;
    }
    if (!target.user.isEmpty()) {
        arguments << "-l" << target.user;
    }
    if (target.port) {
        arguments << "-p" << QString::number(*target.port);
    }
    return arguments << "--" << target.host;
}

QMultiHash<QString, QString> askOpenSsh(const QStringList& arguments) {
    QProcess ssh;
    ssh.start("ssh", QStringList{"-G"} + arguments, QIODevice::ReadOnly);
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
    SshOptions options;
    options.arguments = sshArguments(SshTarget::parse(target), configFile);
    const QMultiHash<QString, QString> answers = askOpenSsh(options.arguments);
    for (const char* option : {"proxyjump", "proxycommand", "hostkeyalias", "controlpath", "bindaddress",
                               "bindinterface", "knownhostscommand", "revokedhostkeys", "preferredauthentications"}) {
        options.needsOpenSsh = options.needsOpenSsh || answers.value(option, "none") != "none";
    }
    options.needsOpenSsh = options.needsOpenSsh || answers.value("addressfamily") != "any" ||
                           answers.value("pubkeyauthentication") == "false" ||
                           answers.value("pubkeyauthentication") == "no";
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
    for (const QString& path : options.knownHostsFiles + QStringList{options.globalKnownHostsFile}) {
        QFile file(path);
        const QByteArray lines = file.open(QIODevice::ReadOnly) ? "\n" + file.readAll() : QByteArray();
        options.needsOpenSsh = options.needsOpenSsh || lines.contains("\n@"); // A revoked key, or an authority.
    }
    options.acceptsNewKeys =
        QStringList{"false", "no", "off", "accept-new"}.contains(answers.value("stricthostkeychecking"));
    return options;
}

} // namespace paceline
