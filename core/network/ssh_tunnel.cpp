#include "core/network/ssh_tunnel.h"

#include "core/hosts/openssh_host.h"
#include "core/support/wording.h"

#include <QDeadlineTimer>
#include <QLocalSocket>

namespace paceline {
namespace {

using namespace std::chrono_literals;

constexpr auto tunnelRetryPause = 1s;
/// A server may lock an account after a few refused logins.
constexpr auto tunnelPauseAfterRefusal = 5min;

/// paceline/common/socket_folder.py makes this folder. Its path has no character that a shell would interpret.
QString socketFolderOf(const NetworkPlace& place) {
    return QString("/tmp/paceline-net-%1-%2").arg(place.network).arg(place.host);
}

} // namespace

SshTunnel::SshTunnel(QString target, const Access& access, NetworkPlace local, NetworkPlace remote)
    : target_(std::move(target)), local_(std::move(local)), remote_(std::move(remote)),
      access_{.cancelled = closing_,
              .sshConfig = access.sshConfig,
              .ask =
                  [this, ask = access.ask](const Question& question) {
                      isAsking_ = true;
                      std::optional<QString> answer = ask ? ask(question) : std::nullopt;
                      isAsking_ = false;
                      return answer;
                  }},
      thread_(QThread::create([this] { keepConnected(); })) {
    thread_->start();
}

SshTunnel::~SshTunnel() {
    closing_ = true;
    thread_->wait();
}

std::optional<Message> SshTunnel::lastFailure() {
    const std::lock_guard lock(mutex_);
    return lastFailure_;
}

void SshTunnel::keepConnected() {
    while (!closing_) {
        QDeadlineTimer nextTry;
        try {
            connectOnce();
        } catch (const Cancelled&) {
            return;
        } catch (const std::exception& error) {
            const Message reason = reasonOf(error);
            nextTry.setRemainingTime(reason.code == "login_refused" ? tunnelPauseAfterRefusal : tunnelRetryPause);
            const std::lock_guard lock(mutex_);
            lastFailure_ = reason;
        }
        while (!closing_ && !nextTry.hasExpired()) {
            QThread::msleep(20);
        }
    }
}

/// It always ends by throwing why the connection has ended.
void SshTunnel::connectOnce() {
    QLocalSocket relay;
    relay.connectToServer(socketFolderOf(local_) + "/ssh-client");
    if (!relay.waitForConnected()) {
        throw Failure(message("no_route", "The relay on this machine doesn't answer: %1").arg(relay.errorString()));
    }
    // Without an event loop on this thread, `relay` never reads from its descriptor.
    runOverSocket(target_, access_, "sh " + socketFolderOf(remote_) + "/ssh-pipe.sh",
                  static_cast<int>(relay.socketDescriptor()));
}

} // namespace paceline
