#include "core/hosts/ssh_options.h"

#include "core/base/message.h"
#include "core/runfile/fields/cluster_names.h"
#include "core/support/files.h"

#include <QDir>
#include <QHostInfo>
#include <QMultiHash>
#include <QProcess>
#include <QRegularExpression>

#include <algorithm>

namespace paceline {
namespace {

/// The output of `ssh -G`, by the options' lower-case names. An option such as identityfile may occur several times.
using OpenSshConfig = QMultiHash<QString, QString>;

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

OpenSshConfig readOpenSshConfig(const QStringList& arguments) {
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
    OpenSshConfig config;
    for (const QString& line : QString::fromUtf8(ssh.readAllStandardOutput()).split('\n')) {
        config.insert(line.section(' ', 0, 0), line.section(' ', 1));
    }
    return config;
}

/// OpenSSH prints a list of files with spaces between them, and doesn't escape the spaces within a name. So a word
/// starts a new name only if it looks like an absolute path.
QStringList splitSshFileList(const QString& line) {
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

/// Replaces OpenSSH's tokens for the home folder, the host and the user, and makes the path absolute.
QString expandSshPath(QString path, const SshOptions& options) {
    path.replace("%d", QDir::homePath()).replace("%h", options.hostName).replace("%r", options.user);
    return resolvePath(path, QDir::currentPath());
}

/// IdentityAgent is `none`, a path, or the name of an environment variable that holds the path.
QString findSshAgentSocket(const OpenSshConfig& config, const SshOptions& options) {
    QString agent = config.value("identityagent", "SSH_AUTH_SOCK");
    if (agent == "SSH_AUTH_SOCK" || agent.startsWith('$')) {
        return qEnvironmentVariable(qPrintable(agent.remove('$')));
    }
    return agent == "none" ? QString() : expandSshPath(agent, options);
}

/// The options that a login through libssh obeys, and those that make no difference to Paceline's connections.
bool isHandledOrHarmless(const QString& option) {
    static const QRegularExpression names(QRegularExpression::anchoredPattern(
        "host|hostname|user|port|identit(yfile|iesonly|yagent)|(user|global)knownhostsfile|stricthostkeychecking|"
        "hashknownhosts|updatehostkeys|visualhostkey|checkhostip|canonical.*|forward.*|.*forward|exitonforwardfailure|"
        "xauthlocation|loglevel|serveralive.*|tcpkeepalive|requesttty|remotecommand|(permit)?localcommand|escapechar|"
        "addkeystoagent|compression|batchmode|control(master|persist)|ignoreunknown|numberofpasswordprompts|"
        "(password|kbdinteractive|gssapi)authentication"));
    return option.contains(names);
}

/// Whether any other option differs from OpenSSH's default. So an option that is unknown here is obeyed too.
bool hasOptionThatLibsshIgnores(OpenSshConfig config) {
    static const OpenSshConfig defaults = readOpenSshConfig({"-F", "/dev/null", "default"});
    // Many systems send the locale by default. The agent has no use for it.
    for (const char* variables : {"LANG", "LC_*", "COLORTERM", "NO_COLOR"}) {
        config.remove("sendenv", variables);
    }
    return std::ranges::any_of(config.uniqueKeys() + defaults.uniqueKeys(), [&](const QString& option) {
        return !isHandledOrHarmless(option) && config.values(option) != defaults.values(option);
    });
}

/// libssh refuses a name with an underscore, and tries only the first address of a name.
bool isNameBeyondLibssh(const QString& hostName) {
    static const QRegularExpression plainName(QRegularExpression::anchoredPattern(R"([a-z\d]+([.-][a-z\d]+)*)"));
    if (!QHostAddress(hostName).isNull()) {
        return hostName.contains('%'); // It names an interface.
    }
    return !hostName.toLower().contains(plainName) || QHostInfo::fromName(hostName).addresses().size() > 1;
}

/// Whether a known_hosts file has a line that starts with @revoked or @cert-authority. libssh doesn't obey those.
bool hasKnownHostsMarker(const QString& path) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) {
        return false;
    }
    const QByteArray text = file.readAll();
    return text.startsWith('@') || text.contains("\n@");
}

} // namespace

SshOptions SshOptions::resolve(const QString& target, const QString& configFile) {
    SshOptions options;
    options.arguments = sshArguments(SshTarget::parse(target), configFile);
    const OpenSshConfig config = readOpenSshConfig(options.arguments);
    options.hostName = config.value("hostname");
    options.user = config.value("user");
    options.port = config.value("port").toInt();

    for (const QString& file : config.values("identityfile")) { // QMultiHash lists the last value first.
        options.identityFiles.prepend(expandSshPath(file, options));
    }
    options.identitiesOnly = config.value("identitiesonly") == "yes";
    options.agentSocket = findSshAgentSocket(config, options);

    for (const QString& file : splitSshFileList(config.value("userknownhostsfile"))) {
        options.knownHostsFiles << expandSshPath(file, options);
    }
    options.globalKnownHostsFile = splitSshFileList(config.value("globalknownhostsfile")).first();
    const QStringList lenientChecking = {"false", "no", "off", "accept-new"};
    options.acceptsNewKeys = lenientChecking.contains(config.value("stricthostkeychecking"));

    options.hasConnectTimeout = config.value("connecttimeout") != "none";
    options.needsOpenSsh = hasOptionThatLibsshIgnores(config) || isNameBeyondLibssh(options.hostName) ||
                           std::ranges::any_of(options.knownHostsFiles, hasKnownHostsMarker) ||
                           hasKnownHostsMarker(options.globalKnownHostsFile);
    return options;
}

} // namespace paceline
