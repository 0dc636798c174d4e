#include "core/hosts/agent.h"

#include "core/support/files.h"

#include <QCryptographicHash>
#include <QDeadlineTimer>
#include <QDirIterator>
#include <QJsonDocument>
#include <QRegularExpression>
#include <QScopeGuard>

namespace paceline {
namespace {

using namespace std::chrono_literals;

/// The agent sends a heartbeat every few seconds while it works, so a long silence means a lost connection.
constexpr auto agentSilenceTimeout = 45s;
constexpr auto agentSilenceTimeoutInPoll = 10s;
/// How long a read may block before it checks again whether to cancel, or to end a long poll early.
constexpr auto agentReadInterval = 100ms;
constexpr auto agentReadIntervalInPoll = 15ms;
constexpr qsizetype maxAgentReplyBytes = qsizetype{1} << 30; ///< More than this is treated as a lost connection.
constexpr qsizetype packageHashHexDigits = 24;
constexpr qsizetype maxQuotedAgentErrorLength = 400;

/// The greeting ends with this word if the workdir must exist, but Paceline has never used it.
constexpr const char* greetingForUnknownWorkdir = "foreign";
/// The greeting ends with this word if the host lacks this version of the package.
constexpr const char* greetingForMissingPackage = "absent";

QByteArray asProtocolLine(const QJsonObject& object) {
    return QJsonDocument(object).toJson(QJsonDocument::Compact) + "\n";
}

/// The files that a host needs, as one line of JSON that maps each path to its text. They are the Python package and
/// the engine's sources, which are compiled into this program as resources. The socket shim is in Base64.
const QByteArray& agentPackageLine() {
    static const QByteArray line = [] {
        const QString root = ":/package/";
        QJsonObject files;
        QDirIterator iterator(root, QDir::Files, QDirIterator::Subdirectories);
        while (iterator.hasNext()) {
            const QString path = iterator.next();
            const QByteArray bytes = readFile(path);
            files[path.mid(root.size())] = QString::fromUtf8(path.endsWith(".so") ? bytes.toBase64() : bytes);
        }
        return asProtocolLine(files);
    }();
    return line;
}

/// A command that starts Python, and has it run a program from standard input: first a line with the program's length,
/// and then its text. It takes python3 if that is 3.8 or newer, and otherwise the host's `python` setting or
/// Paceline's own environment.
QStringList bootstrapCommand(const QString& hostPython) {
    // $1 is `runInput`, $2 is `fallbackPython`, and $3 is `checkVersion`. The `case` expands a leading ~/, which
    // ${p#??} cuts off.
    const QString findPython =
        R"(for p in python3 "$2"; do case $p in "~/"*) p=$HOME/${p#??};; esac; )"
        R"([ -d "$p" ] && p=$p/bin/python; "$p" -I -S -c "$3" </dev/null >/dev/null 2>&1 && exec "$p" -I -c "$1"; done; )"
        R"(echo "python3 was not found, or is older than 3.8" >&2)";
    const QString checkVersion = "import sys; sys.exit(sys.hexversion < 0x3080000)";
    const QString runInput = "import sys; exec(sys.stdin.buffer.read(int(sys.stdin.buffer.readline())))";
    const QString fallbackPython = hostPython.isEmpty() ? "~/.local/share/paceline/env/bin/python" : hostPython;
    return {"sh", "-c", findPython, "paceline-agent", runInput, fallbackPython, checkVersion};
}

} // namespace

Agent::Agent(const HostSpec& host, const Access& access, MissingWorkdir missingWorkdir)
    : cancelled_(access.cancelled), host_(host.isRemote() ? sshHost(host.ssh, access) : localHost()),
      channel_(host_->start(bootstrapCommand(host.python))) {
    const bool namesWorkdir = !host.workdir.isEmpty();
    const QByteArray packageHash = QCryptographicHash::hash(agentPackageLine(), QCryptographicHash::Sha256);
    bootstrap({.workdir = namesWorkdir || host.isRemote() ? host.workdir : dataFolder(),
               .package = packageHash.toHex().left(packageHashHexDigits),
               .ssh = host.ssh,
               .requiresExistingWorkdir = missingWorkdir == MissingWorkdir::Refuse && namesWorkdir});
}

/// Sends agent/bootstrap.py, which answers with a greeting that says whether the host has the package already.
void Agent::bootstrap(const AgentHello& hello) {
    const QByteArray program = readFile(":/package/core/python/paceline/agent/bootstrap.py");
    send(QByteArray::number(program.size()) + "\n" + program + asProtocolLine(toJson(hello)));
    QByteArray greeting;
    while (!greeting.startsWith("paceline-agent ")) { // The user's login scripts may print first.
        greeting = receiveLine();
    }
    if (greeting.endsWith(greetingForUnknownWorkdir)) {
        throw Failure(message("no_workdir", "Paceline has no folder at %1. Check the path, or leave --workdir out for "
                                            "the usual one.")
                          .arg(hello.workdir));
    }
    if (greeting.endsWith(greetingForMissingPackage)) {
        send(agentPackageLine());
    }
    receiveReply({}); // The agent sends an empty reply once it is ready for requests.
}

WithPayload<PollReply> Agent::poll(const PollRequest& request, const std::function<bool()>& shouldHurry) {
    shouldHurry_ = shouldHurry;
    const auto endPoll = qScopeGuard([this] { shouldHurry_ = nullptr; });
    return callWithPayload(request);
}

WithPayload<QJsonObject> Agent::exchange(QJsonObject request, const QByteArray& payload, const OnProgress& onProgress) {
    request.insert("payload_bytes", payload.size());
    send(asProtocolLine(request) + payload);
    return receiveReply(onProgress);
}

void Agent::send(const QByteArray& bytes) {
    if (!channel_->write(bytes)) {
        throwLinkLost();
    }
}

WithPayload<QJsonObject> Agent::receiveReply(const OnProgress& onProgress) {
    while (true) {
        const QJsonObject line = QJsonDocument::fromJson(receiveLine()).object();
        const auto envelope = fromJson<AgentEnvelope>(line);
        if (envelope.progress && onProgress) {
            onProgress(*envelope.progress);
        }
        if (envelope.progress || envelope.heartbeat) {
            continue;
        }
        if (envelope.error) {
            throw Failure(*envelope.error);
        }
        const qsizetype payloadBytes = envelope.payloadBytes.value_or(-1);
        if (payloadBytes < 0) { // The line is not the agent's.
            throwLinkLost();
        }
        return {line, receiveBytes(payloadBytes)};
    }
}

QByteArray Agent::receiveLine() {
    while (!buffer_.contains('\n')) {
        fillBuffer();
    }
    QByteArray line = buffer_.first(buffer_.indexOf('\n'));
    buffer_.remove(0, line.size() + 1);
    return line;
}

QByteArray Agent::receiveBytes(qsizetype count) {
    while (buffer_.size() < count) {
        fillBuffer();
    }
    QByteArray bytes = buffer_.first(count);
    buffer_.remove(0, count);
    return bytes;
}

void Agent::fillBuffer() {
    const bool isPolling = shouldHurry_ != nullptr;
    const QDeadlineTimer deadline(isPolling ? agentSilenceTimeoutInPoll : agentSilenceTimeout);
    while (!deadline.hasExpired() && buffer_.size() < maxAgentReplyBytes) {
        if (cancelled_) {
            throw Cancelled();
        }
        if (isPolling && buffer_.isEmpty() && shouldHurry_()) {
            send("\n"); // Any input ends the agent's wait, and it skips an empty line.
        }
        const std::optional<QByteArray> bytes = channel_->read(isPolling ? agentReadIntervalInPoll : agentReadInterval);
        if (!bytes) {
            break;
        }
        if (!bytes->isEmpty()) {
            buffer_ += *bytes;
            return;
        }
    }
    throwLinkLost();
}

/// Throws `link_lost`. The last line on standard error tells a crash of the agent from a broken connection.
void Agent::throwLinkLost() {
    // Matches what ssh itself prints, such as "Connection to gpu1 closed by remote host."
    static const QRegularExpression sshDisconnect(
        "^(client_loop|Connection (to|closed|reset)|Timeout, server|Read from remote|Received disconnect|"
        "Disconnected from|Killed by signal)");
    const QString lastError = channel_->errors().trimmed().section('\n', -1);
    const bool agentCrashed = !lastError.isEmpty() && !lastError.contains(sshDisconnect);
    Message reason = agentCrashed
                         ? message("link_lost", "Paceline's agent ended on the host: %1. It needs Python 3.8 or newer, "
                                                "and a workdir that it can write to.")
                         : message("link_lost", "The host stopped answering. Check the network, and that it is up.");
    throw Failure(std::move(reason).arg(lastError.left(maxQuotedAgentErrorLength)));
}

} // namespace paceline
