#include "core/control/control_socket.h"

#include <QJsonDocument>

#include <array>
#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

namespace paceline {
namespace {

constexpr int controlProtocol = 1;

QString controlFolder(const RunDirectory& run) {
    return run.path() + "/control";
}

/// Binds or connects. A socket's path may have only 107 bytes, so it is named through its open folder.
Descriptor socketIn(const QString& folder, int (*attach)(int, const sockaddr*, socklen_t)) {
    const Descriptor opened(::open(folder.toUtf8().constData(), O_PATH | O_DIRECTORY | O_CLOEXEC));
    sockaddr_un address{AF_UNIX, {}};
    ("/proc/self/fd/" + std::to_string(opened.number()) + "/socket")
        .copy(address.sun_path, sizeof(address.sun_path) - 1);
    Descriptor socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
    const timeval patience{5, 0};
    ::setsockopt(socket.number(), SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof(patience));
    return attach(socket.number(), reinterpret_cast<const sockaddr*>(&address), sizeof(address)) == 0
               ? std::move(socket)
               : Descriptor();
}

bool isReadable(const Descriptor& socket, std::chrono::milliseconds patience) {
    pollfd wanted{socket.number(), POLLIN, 0};
    return ::poll(&wanted, 1, static_cast<int>(patience.count())) > 0;
}

void sendObject(const Descriptor& socket, QJsonObject fields) {
    fields["protocol"] = controlProtocol;
    const QByteArray line = QJsonDocument(fields).toJson(QJsonDocument::Compact) + "\n";
    ::send(socket.number(), line.constData(), static_cast<size_t>(line.size()), MSG_NOSIGNAL);
}

QJsonObject receiveObject(const Descriptor& socket, std::chrono::milliseconds patience) {
    std::array<char, 8192> line{};
    const ssize_t length = isReadable(socket, patience) ? ::recv(socket.number(), line.data(), line.size(), 0) : 0;
    return QJsonDocument::fromJson(QByteArray(line.data(), std::max<ssize_t>(length, 0))).object();
}

} // namespace

ControlServer::ControlServer(const RunDirectory& run)
    : path_(controlFolder(run) + "/socket"), bell_(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
    const QByteArray folder = controlFolder(run).toUtf8();
    ::mkdir(folder.constData(), S_IRWXU);
    ::chmod(folder.constData(), S_IRWXU);
    ::unlink(path_.toUtf8().constData());
    socket_ = socketIn(controlFolder(run), ::bind);
    ::chmod(path_.toUtf8().constData(), S_IRUSR | S_IWUSR);
    ::listen(socket_.number(), 8);
}

ControlServer::~ControlServer() {
    ::unlink(path_.toUtf8().constData());
    ::rmdir(path_.section('/', 0, -2).toUtf8().constData());
}

void ControlServer::wake() const {
    ::eventfd_write(bell_.number(), 1);
}

std::optional<Command> ControlServer::next(std::chrono::milliseconds patience, const OnAnswer& onAnswer) {
    std::array<pollfd, 2> wanted = {{{socket_.number(), POLLIN, 0}, {bell_.number(), POLLIN, 0}}};
    ::poll(wanted.data(), wanted.size(), static_cast<int>(patience.count()));
    eventfd_t rung = 0;
    ::eventfd_read(bell_.number(), &rung);
    if (wanted[0].revents == 0) {
        return std::nullopt;
    }
    const Descriptor client(::accept4(socket_.number(), nullptr, nullptr, SOCK_CLOEXEC));
    ucred peer{};
    socklen_t length = sizeof(peer);
    if (::getsockopt(client.number(), SOL_SOCKET, SO_PEERCRED, &peer, &length) != 0 || peer.uid != ::geteuid()) {
        return std::nullopt;
    }
    const QJsonObject request = receiveObject(client, std::chrono::milliseconds(500));
    const QString word = request["command"].toString();
    if (word == "answer") {
        const QJsonValue answer = request["answer"];
        onAnswer(request["question"].toString(), answer.isString() ? std::optional(answer.toString()) : std::nullopt);
    }
    const bool known = word == "stop" || word == "kill";
    sendObject(client, {{"ok", known || word == "answer"}});
    return known ? std::optional(word == "stop" ? Command::Stop : Command::Kill) : std::nullopt;
}

void sendAnswer(const RunDirectory& run, const QString& question, const std::optional<QString>& answer) {
    const Descriptor socket = socketIn(controlFolder(run), ::connect);
    sendObject(socket, {{"command", "answer"}, {"question", question}, {"answer", answer ? *answer : QJsonValue()}});
    receiveObject(socket, std::chrono::seconds(socket.number() < 0 ? 0 : 5));
}

bool sendCommand(const RunDirectory& run, Command command) {
    const Descriptor socket = socketIn(controlFolder(run), ::connect);
    if (socket.number() < 0) {
        return false;
    }
    sendObject(socket, {{"command", command == Command::Stop ? "stop" : "kill"}});
    return receiveObject(socket, std::chrono::seconds(5)).value("ok").toBool();
}

} // namespace paceline
