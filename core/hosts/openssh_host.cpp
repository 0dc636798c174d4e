#include "core/hosts/openssh_host.h"

#include "core/hosts/process_channel.h"

#include <QCoreApplication>
#include <QDeadlineTimer>
#include <QLocalServer>
#include <QLocalSocket>
#include <QRegularExpression>
#include <QSet>
#include <QTemporaryDir>

namespace paceline {
namespace {

using namespace std::chrono_literals;

/// The time that the user takes to answer a question doesn't count.
constexpr auto openSshLoginTimeout = 45s;
constexpr int askPassPromptTimeoutMilliseconds = 5000;
constexpr int askPassNoTimeout = -1;
constexpr qsizetype maxQuotedPromptLength = 200;
constexpr qsizetype maxQuotedSshOutputLength = 300;

/// On the askpass socket, the question and the answer each end with a NUL byte.
QByteArray readUntilNul(QLocalSocket& socket, int timeoutMilliseconds) {
    QByteArray bytes = socket.readAll();
    while (!bytes.endsWith('\0') && socket.waitForReadyRead(timeoutMilliseconds)) {
        bytes += socket.readAll();
    }
    return bytes;
}

void writeWithNul(QLocalSocket& socket, const QString& text) {
    socket.write(text.toUtf8() + '\0');
    socket.waitForBytesWritten();
}

/// Finds a fingerprint such as SHA256:nThbg6kXUpJW in what ssh has printed.
QString findKeyFingerprint(const QString& text) {
    static const QRegularExpression fingerprint(R"(SHA256:[\w+/]+)");
    return fingerprint.match(text).captured();
}

/// Chooses the message for what ssh has printed. Its arguments, which the caller adds, are the target, the end of
/// ssh's output, and the host key's fingerprint.
Message classifySshError(const QString& output) {
    const auto mentions = [&](const char* pattern) { return output.contains(QRegularExpression(pattern)); };
    if (mentions("IDENTIFICATION HAS CHANGED|REVOKED HOST KEY|revoked by file")) {
        return message("host_key_changed", "A host key on the way to %1 has changed, or is revoked: %3. Someone may be "
                                           "posing as the host. If a change is expected, remove the old key with "
                                           "ssh-keygen -R.");
    }
    if (mentions("Host key verification failed")) {
        return message("host_key_unknown", "A host key on the way to %1 is unknown: %2 Log in once with ssh, and "
                                           "accept it.");
    }
    if (mentions(R"(Permission denied \(|Too many authentication)")) {
        return message("login_refused", "The login to %1 was refused: %2 Check the password, add your key there with "
                                        "ssh-copy-id, or load it with ssh-add.");
    }
    return message("unreachable", "Cannot connect to %1: %2. Check that ssh reaches it.");
}

/// A host on which each program is started by an `ssh` process of its own.
class OpenSshHost : public Host {
public:
    OpenSshHost(QString target, SshOptions options, Access access, std::optional<Message> libsshFailure)
        : target_(std::move(target)), options_(std::move(options)), access_(std::move(access)),
          libsshFailure_(std::move(libsshFailure)) {}

    std::unique_ptr<Channel> start(const QStringList& arguments) override {
        std::unique_ptr<Channel> channel = logIn(remoteCommand, std::nullopt);
        channel->errors(); // This drops the server's banner, which would later be taken for the agent's last words.
        channel->write(shellLine(arguments).toUtf8() + "\n");
        return channel;
    }

    /// Starts ssh, and returns once it has printed something. With a `socket` as its output, it never returns.
    std::unique_ptr<Channel> logIn(const QString& command, std::optional<int> socket) {
        const QTemporaryDir socketFolder; // Only its owner can enter it, so no other user can reach the socket.
        QLocalServer askPassServer;
        askPassServer.listen(socketFolder.filePath("ask"));
        const QProcessEnvironment environment = sshEnvironment(askPassServer.fullServerName());
        auto channel = std::make_unique<ProcessChannel>(sshCommand(socket.has_value()) << command, environment, socket);
        try {
            awaitLogin(*channel, askPassServer, /*hasTimeout=*/!socket);
        } catch (const std::exception&) {
            channel->kill();
            throw;
        }
        return channel;
    }

private:
    static QProcessEnvironment sshEnvironment(const QString& askPassSocket) {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert(askPassVariable, askPassSocket);
        environment.insert("SSH_ASKPASS", QCoreApplication::applicationDirPath() + "/paceline");
        environment.insert("SSH_ASKPASS_REQUIRE", "force");
        if (!environment.contains("DISPLAY")) { // Before version 8.4, OpenSSH uses SSH_ASKPASS only if DISPLAY is set.
            environment.insert("DISPLAY", "none");
        }
        return environment;
    }

    /// Whether libssh found that the host's key is of another type than the one in known_hosts.
    [[nodiscard]] bool hasOtherHostKeyType() const { return libsshFailure_ && libsshFailure_->code == "host_key_type"; }

    [[nodiscard]] QStringList sshCommand(bool carriesCiphertext) const {
        QStringList words = {"ssh", "-T", "-x", "-a"}; // It gets no terminal, no X11, and none of the user's agent.
        // At a lower log level, ssh wouldn't say that it has no algorithm in common with the server.
        for (const char* option : {"ClearAllForwardings=yes", "RemoteCommand=none", "PermitLocalCommand=no",
                                   "ControlMaster=no", "LogLevel=INFO", "ServerAliveInterval=15"}) {
            words << "-o" << option;
        }
        if (carriesCiphertext) {
            words << "-oCompression=no";
            if (!options_.hasConnectTimeout) { // Nothing else limits the time of this login.
                words << QString("-oConnectTimeout=%1").arg(openSshLoginTimeout.count());
            }
        }
        // A changed host key is always refused, even where the user's configuration would let it pass.
        if (hasOtherHostKeyType()) {
            words << "-oStrictHostKeyChecking=yes";
        } else if (options_.acceptsNewKeys) {
            words << "-oStrictHostKeyChecking=accept-new";
        }
        return words << options_.arguments;
    }

    /// Answers ssh's questions until the first output arrives, which `remoteCommand` prints once the login is done.
    void awaitLogin(Channel& channel, QLocalServer& askPassServer, bool hasTimeout) {
        QSet<QString> earlierPrompts;
        QDeadlineTimer deadline(openSshLoginTimeout);
        while (!hasTimeout || !deadline.hasExpired()) {
            const std::optional<QByteArray> output = channel.read(hasTimeout ? 20ms : 100ms);
            if (access_.cancelled) {
                throw Cancelled();
            }
            if (!output) {
                throwLoginFailure(channel.errors());
            }
            if (!output->isEmpty()) {
                return;
            }
            if (askPassServer.waitForNewConnection(0)) {
                const std::unique_ptr<QLocalSocket> socket(askPassServer.nextPendingConnection());
                const QByteArray received = readUntilNul(*socket, askPassPromptTimeoutMilliseconds);
                const QString prompt = QString::fromUtf8(received).remove(QChar(0)).trimmed();
                answerQuestion(*socket, {.target = target_,
                                         .prompt = prompt,
                                         .secret = !prompt.contains("(yes/no"),
                                         .again = earlierPrompts.contains(prompt)});
                earlierPrompts.insert(prompt);
                deadline.setRemainingTime(openSshLoginTimeout);
            }
        }
        throwLoginFailure("no answer in time");
    }

    /// Asks the user, and sends ssh the answer. If the user declines, the login fails.
    /// The exception is a key's passphrase: ssh then tries its next key.
    void answerQuestion(QLocalSocket& socket, const Question& question) {
        const std::optional<QString> answer = access_.ask ? access_.ask(question) : std::nullopt;
        if (answer) {
            writeWithNul(socket, *answer);
            return;
        }
        if (access_.cancelled) {
            throw Cancelled();
        }
        if (!question.secret) {
            throw Failure(
                message("host_key_unknown",
                        "A host key on the way to %1 is unknown, and was not accepted: %2. "
                        "If it is the right one, accept it where Paceline can ask: on a terminal, or in the window.")
                    .arg(target_)
                    .arg(findKeyFingerprint(question.prompt)));
        }
        if (!question.prompt.startsWith("Enter passphrase")) {
            // Left to itself, ssh would try an empty password, and the server would count that as a failed login.
            throw Failure(message("login_refused", "%1 got no answer to \"%2\". To be asked, launch from a terminal or "
                                                   "the window; or add your key there with ssh-copy-id.")
                              .arg(target_)
                              .arg(question.prompt.right(maxQuotedPromptLength)));
        }
    }

    /// `output` is what ssh has written to standard error.
    [[noreturn]] void throwLoginFailure(const QString& output) const {
        Message reason = classifySshError(output);
        // libssh's message has more detail, but it speaks only of keys. It would mislead a user who typed a password.
        const bool libsshFailedAlike = hasOtherHostKeyType() || (libsshFailure_ && libsshFailure_->code == reason.code);
        const bool mayHaveTypedPassword =
            access_.ask && output.contains(QRegularExpression("password|keyboard-interactive"));
        if (libsshFailure_ && libsshFailedAlike && !mayHaveTypedPassword) {
            throw Failure(*libsshFailure_);
        }
        QStringList lines = output.trimmed().split('\n');
        // This only repeats that a proxy has ended, and would push the proxy's own words out.
        lines.removeIf([](const QString& line) { return line.startsWith("Connection closed by UNKNOWN"); });
        const QString lastTwoLines = lines.mid(std::max<qsizetype>(0, lines.size() - 2)).join(' ');
        throw Failure(std::move(reason)
                          .arg(target_)
                          .arg(lastTwoLines.simplified().left(maxQuotedSshOutputLength))
                          .arg(findKeyFingerprint(output)));
    }

    QString target_;
    SshOptions options_;
    Access access_;
    std::optional<Message> libsshFailure_;
};

} // namespace

std::unique_ptr<Host> openSshHost(const QString& target, const SshOptions& options, const Access& access,
                                  const std::optional<Message>& libsshFailure) {
    return std::make_unique<OpenSshHost>(target, options, access, libsshFailure);
}

void runOverSocket(const QString& target, const Access& access, const QString& command, int socket) {
    OpenSshHost(target, SshOptions::resolve(target, access.sshConfig), access, std::nullopt).logIn(command, socket);
    throw Cancelled();
}

std::optional<QString> relayQuestion(const QString& prompt) {
    QLocalSocket socket;
    socket.connectToServer(qEnvironmentVariable(askPassVariable));
    // A prompt of the kind "none" only tells the user to touch a security key, and needs no answer.
    if (qEnvironmentVariable("SSH_ASKPASS_PROMPT") == "none" || !socket.waitForConnected()) {
        return std::nullopt;
    }
    writeWithNul(socket, prompt);
    const QByteArray answer = readUntilNul(socket, askPassNoTimeout);
    if (!answer.endsWith('\0')) { // The user declined.
        return std::nullopt;
    }
    return QString::fromUtf8(answer.chopped(1));
}

} // namespace paceline
