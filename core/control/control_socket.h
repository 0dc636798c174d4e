#pragma once

// How viewers command a supervisor: a Unix socket in a folder of the run that only its owner can enter.

#include "core/runs/directory/run_directory.h"

#include <chrono>
#include <functional>

namespace paceline {

enum class Command : uint8_t {
    Stop, ///< Save, then end.
    Kill, ///< End now.
};

class ControlServer {
public:
    /// On a file system without sockets it listens to nothing; then signals are the way to the supervisor.
    explicit ControlServer(const RunDirectory& run);
    ControlServer(const ControlServer&) = delete;
    ControlServer& operator=(const ControlServer&) = delete;
    ~ControlServer();

    using OnAnswer = std::function<void(const QString& question, const std::optional<QString>& answer)>;

    /// Waits up to `patience` for a command or an answer from the owner, or for wake().
    std::optional<Command> next(std::chrono::milliseconds patience, const OnAnswer& onAnswer);
    /// Safe on any thread.
    void wake() const;

private:
    QString path_;
    Descriptor socket_;
    Descriptor bell_;
};

/// False if no supervisor took the command.
bool sendCommand(const RunDirectory& run, Command command);
/// Answers the question with that id, or declines to.
void sendAnswer(const RunDirectory& run, const QString& question, const std::optional<QString>& answer);

} // namespace paceline
