#include "core/hosts/agent.h"

#include "core/support/files.h"
#include "core/support/wording.h"

#include <QCryptographicHash>
#include <QDeadlineTimer>
#include <QDirIterator>
#include <QJsonDocument>
#include <QRegularExpression>
#include <QScopeGuard>

namespace paceline {
namespace {

using namespace std::chrono_literals;

/// The agent speaks at least every few seconds while it works.
constexpr auto longestSilence = 45s;
constexpr auto longestSilenceInAPoll = 10s;
constexpr qsizetype largestReply = qsizetype{1} << 30;

/// The Python package and the engine's sources, which are compiled into the program, as one line of JSON.
const QByteArray& packageLine() {
    static const QByteArray line = [] {
        const QString root = ":/package/";
        QJsonObject files;
        for (QDirIterator file(root, QDir::Files, QDirIterator::Subdirectories); file.hasNext();) {
            const QString path = file.next();
            files[path.mid(root.size())] = QString::fromUtf8(readFile(path));
        }
        return QJsonDocument(files).toJson(QJsonDocument::Compact) + "\n";
    }();
    return line;
}

QByteArray lineOf(const QJsonObject& fields) {
    return QJsonDocument(fields).toJson(QJsonDocument::Compact) + "\n";
}

/// Runs the bootstrap from standard input, under python3 or else the host's own interpreter.
QStringList bootstrapCommand(const QString& python) {
    const QString script =
        R"(for p in python3 "$2"; do case $p in "~/"*) p=$HOME/${p#??};; esac; )"
        R"(command -v "$p" >/dev/null && exec "$p" -I -c "$1"; done; echo "python3 was not found" >&2)";
    return {"sh",
            "-c",
            script,
            "paceline-agent",
            "import sys; exec(sys.stdin.buffer.read(int(sys.stdin.buffer.readline())))",
            python.isEmpty() ? "~/.local/share/paceline/env/bin/python" : python};
}

} // namespace

Agent::Agent(const QJsonObject& entry, const Access& access, Purpose purpose)
    : cancelled_(access.cancelled),
      host_(entry.contains("ssh") ? sshHost(entry["ssh"].toString(), access) : localHost()),
      channel_(host_->start(bootstrapCommand(entry["python"].toString()))) {
    const QByteArray bootstrap = readFile(":/package/core/python/paceline/agent/bootstrap.py");
    const QString package = QCryptographicHash::hash(packageLine(), QCryptographicHash::Sha256).toHex().left(24);
    const QString workdir = entry["workdir"].toString(entry.contains("ssh") ? QString() : dataFolder());
    send(QByteArray::number(bootstrap.size()) + "\n" + bootstrap +
         lineOf({{"workdir", workdir},
                 {"package", package},
                 {"ssh", entry["ssh"].toString()},
                 {"looks", purpose == Purpose::Look && entry.contains("workdir")}}));
    QByteArray greeting;
    while (!greeting.startsWith("paceline-agent ")) { // Login scripts may print first.
        greeting = receiveLine();
    }
    if (greeting.endsWith("foreign")) {
        throw Failure(message("no_workdir", "Paceline has no folder at %1. Check the path, or leave --workdir out for "
                                            "the usual one.")
                          .arg(workdir));
    }
    if (greeting.endsWith("absent")) {
        send(packageLine());
    }
    receive({});
}

Agent::Reply Agent::call(const QString& operation, QJsonObject arguments, const QByteArray& payload,
                         const OnProgress& onProgress) {
    arguments["op"] = operation;
    arguments["size"] = payload.size();
    send(lineOf(arguments) + payload);
    return receive(onProgress);
}

Agent::Reply Agent::poll(const QJsonObject& arguments, const std::function<bool()>& hurries) {
    hurries_ = hurries;
    const auto reset = qScopeGuard([this] { hurries_ = nullptr; });
    return call("poll", arguments);
}

void Agent::send(const QByteArray& bytes) {
    if (!channel_->write(bytes)) {
        failAsLost();
    }
}

void Agent::receiveMore() {
    for (const QDeadlineTimer deadline(hurries_ ? longestSilenceInAPoll : longestSilence);
         !deadline.hasExpired() && received_.size() < largestReply;) {
        if (cancelled_) {
            throw Cancelled();
        }
        if (hurries_ && received_.isEmpty() && hurries_()) {
            send("\n");
        }
        const std::optional<QByteArray> bytes = channel_->read(hurries_ ? 15ms : 100ms);
        if (!bytes) {
            break;
        }
        if (!bytes->isEmpty()) {
            received_ += *bytes;
            return;
        }
    }
    failAsLost();
}

QByteArray Agent::receiveLine() {
    while (!received_.contains('\n')) {
        receiveMore();
    }
    QByteArray line = received_.first(received_.indexOf('\n'));
    received_.remove(0, line.size() + 1);
    return line;
}

Agent::Reply Agent::receive(const OnProgress& onProgress) {
    QJsonObject fields;
    while ((fields = QJsonDocument::fromJson(receiveLine()).object()).contains("progress")) {
        if (onProgress && fields.value("progress").isObject()) {
            onProgress(fields.value("progress").toObject());
        }
    }
    const qsizetype size = fields.take("size").toInteger(-1);
    if (size < 0) {
        failAsLost();
    }
    if (fields.contains("error")) {
        throw Failure(messageFromJson(fields.value("error").toObject()));
    }
    while (received_.size() < size) {
        receiveMore();
    }
    Reply reply{fields, received_.first(size)};
    received_.remove(0, size);
    return reply;
}

void Agent::failAsLost() {
    const QString said = channel_->errors().trimmed().section('\n', -1);
    // What ssh says of a broken connection is no word of the agent's.
    static const QRegularExpression ofSsh(
        "^(client_loop|Connection (to|closed|reset)|Timeout, server|Read from remote)");
    Message reason = said.isEmpty() || said.contains(ofSsh)
                         ? message("link_lost", "The host stopped answering. Check the network, and that it is up.")
                         : message("link_lost", "Paceline's agent ended on the host: %1. It needs Python 3.8 or newer, "
                                                "and a workdir that it can write to.");
    throw Failure(std::move(reason).arg(said.left(400)));
}

} // namespace paceline
