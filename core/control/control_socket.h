#pragma once

// The Unix socket through which the window and the command line stop a run, or answer an SSH login's question.
//
// A client connects, sends one line of JSON, and gets one line back. The socket is in the folder `control` of the run's
// directory, which only the run's owner can enter.

#include "core/runs/directory/run_directory.h"

#include <chrono>
#include <functional>

namespace paceline {

/// The ways to end a run.
enum class Command : uint8_t {
    Stop, ///< The ranks save a checkpoint, and then end.
    Kill, ///< The ranks end at once.
};

/// The supervisor's end of the control socket. It accepts only clients that run as the same user.
class ControlServer {
public:
    /// Gets the question's id, and the answer. The answer has no value if the user declined.
    using OnAnswer = std::function<void(const QString& question, const std::optional<QString>& answer)>;

    /// On a file system that has no sockets, the server listens to nothing. Clients then fall back to signals.
    explicit ControlServer(const RunDirectory& run);
    ControlServer(const ControlServer&) = delete;
    ControlServer& operator=(const ControlServer&) = delete;
    ~ControlServer();

    /// Waits until a client connects, wake() is called, or `timeout` has passed. Returns the client's command, if it
    /// sent one. If it sent an answer, that is passed to `onAnswer`.
    std::optional<Command> waitForCommand(std::chrono::milliseconds timeout, const OnAnswer& onAnswer);
    /// Makes waitForCommand() return early. It is thread-safe.
    void wake() const;

private:
    QString folder_;
    FileDescriptor socket_;
    FileDescriptor wakeEvent_;
};

/// Returns false if no supervisor has acknowledged the command.
bool sendCommand(const RunDirectory& run, Command command);
/// Answers the login question with the id `question`. An answer without a value declines it.
void sendAnswer(const RunDirectory& run, const QString& question, const std::optional<QString>& answer);

} // namespace paceline
