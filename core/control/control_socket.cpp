#include "core/control/control_socket.h"

#include "core/support/json_codec.h"

#include <algorithm>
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

// A client may be of a newer release than the supervisor, so the keys of these messages must stay as they are.
constexpr int controlProtocolVersion = 1;

enum class ControlVerb : uint8_t { Stop, Kill, Answer };
constexpr auto spellings(ControlVerb /*tag*/) {
    return std::array{"stop", "kill", "answer"};
}

/// What a client sends.
struct ControlRequest {
    int protocol = controlProtocolVersion;
    std::optional<ControlVerb> verb = {}; ///< It has no value if this release doesn't know the word.
    QString question = {};                ///< The id of the question that is answered.
    std::optional<QString> answer = {};   ///< It has no value if the user declines to answer.

    static void fields(auto& self, auto& field) {
        field("protocol", self.protocol);
        field("command", self.verb);
        field("question", self.question, Stored::OmitIfEmpty);
        field("answer", self.answer, Stored::OmitIfEmpty);
    }
};

/// What the supervisor sends back.
struct ControlReply {
    int protocol = controlProtocolVersion;
    bool understood = false;

    static void fields(auto& self, auto& field) {
        field("protocol", self.protocol);
        field("ok", self.understood);
    }
};

/// A client waits this long for the supervisor, which may be busy.
constexpr std::chrono::seconds controlClientTimeout{5};
/// The supervisor waits only briefly for a client's request, since it does nothing else meanwhile.
constexpr std::chrono::milliseconds controlServerTimeout{500};

QString controlFolder(const RunDirectory& run) {
    return run.path() + "/control";
}

QByteArray controlSocketPath(const QString& folder) {
    return (folder + "/socket").toUtf8();
}

/// Makes a socket, and passes it to ::bind or ::connect. The result is invalid if that fails.
FileDescriptor openControlSocket(const QString& folder, int (*bindOrConnect)(int, const sockaddr*, socklen_t)) {
    // A socket's address may have only 107 bytes, and a run's path may be longer. So the folder is opened, and the
    // address goes through that descriptor.
    const FileDescriptor openFolder(::open(folder.toUtf8().constData(), O_PATH | O_DIRECTORY | O_CLOEXEC));
    const std::string shortPath = "/proc/self/fd/" + std::to_string(openFolder.number()) + "/socket";
    sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
    shortPath.copy(address.sun_path, sizeof(address.sun_path) - 1);

    FileDescriptor socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
    const timeval sendTimeout{.tv_sec = controlClientTimeout.count(), .tv_usec = 0};
    ::setsockopt(socket.number(), SOL_SOCKET, SO_SNDTIMEO, &sendTimeout, sizeof(sendTimeout));
    if (bindOrConnect(socket.number(), reinterpret_cast<const sockaddr*>(&address), sizeof(address)) != 0) {
        return FileDescriptor();
    }
    return socket;
}

bool isPeerTheSameUser(const FileDescriptor& socket) {
    ucred peer{};
    socklen_t length = sizeof(peer);
    return ::getsockopt(socket.number(), SOL_SOCKET, SO_PEERCRED, &peer, &length) == 0 && peer.uid == ::geteuid();
}

void sendControlLine(const FileDescriptor& socket, const QByteArray& json) {
    const QByteArray line = json + "\n";
    ::send(socket.number(), line.constData(), static_cast<size_t>(line.size()), MSG_NOSIGNAL);
}

/// Receives a line in one call, as it is short and was sent in one. The result is empty after a timeout or an error.
QByteArray receiveControlLine(const FileDescriptor& socket, std::chrono::milliseconds timeout) {
    constexpr size_t maxLineBytes = 8192;
    pollfd readable{.fd = socket.number(), .events = POLLIN, .revents = 0};
    if (::poll(&readable, 1, static_cast<int>(timeout.count())) <= 0) {
        return {};
    }
    std::array<char, maxLineBytes> line{};
    const ssize_t length = ::recv(socket.number(), line.data(), line.size(), 0);
    return {line.data(), std::max<ssize_t>(length, 0)};
}

/// Returns whether a supervisor has received the request and understood it.
bool sendControlRequest(const RunDirectory& run, const ControlRequest& request) {
    const FileDescriptor socket = openControlSocket(controlFolder(run), ::connect);
    if (socket.number() < 0) {
        return false;
    }
    sendControlLine(socket, toJsonBytes(request));
    return parseJson<ControlReply>(receiveControlLine(socket, controlClientTimeout)).understood;
}

} // namespace

ControlServer::ControlServer(const RunDirectory& run)
    : folder_(controlFolder(run)), wakeEvent_(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
    constexpr int backlog = 8;
    const QByteArray folder = folder_.toUtf8();
    const QByteArray socketPath = controlSocketPath(folder_);
    // A supervisor that was killed has left its folder and its socket behind.
    ::mkdir(folder.constData(), S_IRWXU);
    ::chmod(folder.constData(), S_IRWXU);
    ::unlink(socketPath.constData());
    socket_ = openControlSocket(folder_, ::bind);
    ::chmod(socketPath.constData(), S_IRUSR | S_IWUSR);
    ::listen(socket_.number(), backlog);
}

ControlServer::~ControlServer() {
    ::unlink(controlSocketPath(folder_).constData());
    ::rmdir(folder_.toUtf8().constData());
}

void ControlServer::wake() const {
    ::eventfd_write(wakeEvent_.number(), 1);
}

std::optional<Command> ControlServer::waitForCommand(std::chrono::milliseconds timeout, const OnAnswer& onAnswer) {
    std::array watched{pollfd{.fd = socket_.number(), .events = POLLIN, .revents = 0},
                       pollfd{.fd = wakeEvent_.number(), .events = POLLIN, .revents = 0}};
    ::poll(watched.data(), watched.size(), static_cast<int>(timeout.count()));
    eventfd_t wakeCount = 0;
    ::eventfd_read(wakeEvent_.number(), &wakeCount); // Reading resets the event.
    const bool hasClient = watched[0].revents != 0;
    if (!hasClient) {
        return std::nullopt;
    }

    const FileDescriptor client(::accept4(socket_.number(), nullptr, nullptr, SOCK_CLOEXEC));
    if (!isPeerTheSameUser(client)) {
        return std::nullopt;
    }
    const auto request = parseJson<ControlRequest>(receiveControlLine(client, controlServerTimeout));
    if (request.verb == ControlVerb::Answer) {
        onAnswer(request.question, request.answer);
    }
    sendControlLine(client, toJsonBytes(ControlReply{.understood = request.verb.has_value()}));
    if (request.verb == ControlVerb::Stop) {
        return Command::Stop;
    }
    if (request.verb == ControlVerb::Kill) {
        return Command::Kill;
    }
    return std::nullopt;
}

bool sendCommand(const RunDirectory& run, Command command) {
    return sendControlRequest(run, {.verb = command == Command::Stop ? ControlVerb::Stop : ControlVerb::Kill});
}

void sendAnswer(const RunDirectory& run, const QString& question, const std::optional<QString>& answer) {
    sendControlRequest(run, {.verb = ControlVerb::Answer, .question = question, .answer = answer});
}

} // namespace paceline
