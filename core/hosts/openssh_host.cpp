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

constexpr auto loginTime = 45s;

QByteArray readUntilNul(QLocalSocket& socket, int milliseconds) {
    QByteArray bytes;
    while (!(bytes += socket.readAll()).endsWith('\0') && socket.waitForReadyRead(milliseconds)) {
    }
    return bytes;
}

void writeWithNul(QLocalSocket& socket, const QString& text) {
    socket.write(text.toUtf8() + '\0');
    socket.waitForBytesWritten();
}

QString fingerprintIn(const QString& text) {
    static const QRegularExpression fingerprint(R"(SHA256:[\w+/]+)");
    return fingerprint.match(text).captured();
}

class OpenSshHost : public Host {
public:
    OpenSshHost(QString target, SshOptions options, Access access, std::optional<Message> refusal)
        : target_(std::move(target)), options_(std::move(options)), access_(std::move(access)),
          refusal_(std::move(refusal)) {}

    std::unique_ptr<Channel> start(const QStringList& arguments) override {
        const QTemporaryDir folder; // Only its owner can enter it.
        QLocalServer questions;
        questions.listen(folder.filePath("ask"));
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert(askPassVariable, questions.fullServerName());
        environment.insert("SSH_ASKPASS", QCoreApplication::applicationDirPath() + "/paceline");
        environment.insert("SSH_ASKPASS_REQUIRE", "force");
        environment.insert("DISPLAY", environment.value("DISPLAY", "none")); // Before OpenSSH 8.4, that forces it.
        auto channel = std::make_unique<ProcessChannel>(command(), environment);
        try {
            awaitLogin(*channel, questions);
        } catch (const std::exception&) {
            channel->kill();
            throw;
        }
        channel->write(shellLine(arguments).toUtf8() + "\n");
        return channel;
    }

private:
    [[nodiscard]] QStringList command() const {
        QStringList words = {"ssh", "-T", "-x"};
        for (const char* option : {"ClearAllForwardings=yes", "RemoteCommand=none", "PermitLocalCommand=no",
                                   "ControlMaster=no", "LogLevel=ERROR", "ServerAliveInterval=15"}) {
            words << "-o" << option;
        }
        // Even where the configuration would let a changed key pass.
        if (refusal_ && refusal_->code == "host_key_type") {
            words << "-oStrictHostKeyChecking=yes";
        } else if (options_.acceptsNewKeys) {
            words << "-oStrictHostKeyChecking=accept-new";
        }
        return words << options_.arguments << remoteCommand;
    }

    void awaitLogin(Channel& channel, QLocalServer& questions) {
        QSet<QString> asked;
        for (QDeadlineTimer deadline(loginTime); !deadline.hasExpired();) {
            const std::optional<QByteArray> bytes = channel.read(20ms);
            if (access_.cancelled) {
                throw Cancelled();
            }
            if (!bytes) {
                fail(channel.errors());
            }
            if (!bytes->isEmpty()) {
                return;
            }
            if (questions.waitForNewConnection(0)) {
                const std::unique_ptr<QLocalSocket> socket(questions.nextPendingConnection());
                const QString prompt = QString::fromUtf8(readUntilNul(*socket, 5000)).remove(QChar(0)).trimmed();
                answer(*socket, {target_, prompt, !prompt.contains("(yes/no"), asked.contains(prompt)});
                asked.insert(prompt);
                deadline.setRemainingTime(loginTime);
            }
        }
        fail("no answer in time");
    }

    void answer(QLocalSocket& socket, const Question& question) {
        if (const std::optional<QString> given = access_.ask ? access_.ask(question) : std::nullopt) {
            writeWithNul(socket, *given);
        } else if (access_.cancelled) {
            throw Cancelled();
        } else if (!question.secret) {
            throw Failure(
                message("host_key_unknown",
                        "A host key on the way to %1 is unknown, and was not accepted: %2. "
                        "If it is the right one, accept it where Paceline can ask: on a terminal, or in the window.")
                    .arg(target_)
                    .arg(fingerprintIn(question.prompt)));
        } else if (!question.prompt.startsWith("Enter passphrase")) {
            // Left to itself, ssh would try an empty password, and the server would count that.
            throw Failure(message("login_refused", "%1 got no answer to \"%2\". To be asked, launch from a terminal or "
                                                   "the window; or add your key there with ssh-copy-id.")
                              .arg(target_)
                              .arg(question.prompt.right(200)));
        }
    }

    [[noreturn]] void fail(const QString& said) const {
        const auto says = [&](const char* pattern) { return said.contains(QRegularExpression(pattern)); };
        const QString last = said.trimmed()
                                 .split('\n')
                                 .mid(std::max<qsizetype>(0, said.trimmed().count('\n') - 1))
                                 .join(' ')
                                 .simplified()
                                 .left(300);
        Message reason =
            says("HAS CHANGED|REVOKED|revoked")
                ? message("host_key_changed",
                          "A host key on the way to %1 has changed, or is revoked: %3. Someone may be "
                          "posing as the host. If a change is expected, remove the old key with "
                          "ssh-keygen -R.")
            : says("Host key verification failed")
                ? message("host_key_unknown", "A host key on the way to %1 is unknown: %2 Log in once with ssh, and "
                                              "accept it.")
            : says(R"(Permission denied \(|Too many authentication)")
                ? message("login_refused",
                          "The login to %1 was refused: %2 Check the password, add your key there with "
                          "ssh-copy-id, or load it with ssh-add.")
                : message("unreachable", "Cannot connect to %1: %2. Check that ssh reaches it.");
        const bool same = refusal_ && (refusal_->code == reason.code || refusal_->code == "host_key_type");
        throw Failure(same && !(access_.ask && says("password|keyboard-interactive"))
                          ? *refusal_
                          : std::move(reason).arg(target_).arg(last).arg(fingerprintIn(said)));
    }

    QString target_;
    SshOptions options_;
    Access access_;
    std::optional<Message> refusal_;
};

} // namespace

std::unique_ptr<Host> openSshHost(const QString& target, const SshOptions& options, const Access& access,
                                  const std::optional<Message>& refusal) {
    return std::make_unique<OpenSshHost>(target, options, access, refusal);
}

std::optional<QString> relayQuestion(const QString& prompt) {
    QLocalSocket socket;
    socket.connectToServer(qEnvironmentVariable(askPassVariable));
    // That kind only tells the user to touch a key, and wants no answer.
    if (qEnvironmentVariable("SSH_ASKPASS_PROMPT") == "none" || !socket.waitForConnected()) {
        return std::nullopt;
    }
    writeWithNul(socket, prompt);
    const QByteArray answer = readUntilNul(socket, -1);
    return answer.endsWith('\0') ? std::optional(QString::fromUtf8(answer.chopped(1))) : std::nullopt;
}

} // namespace paceline
