#pragma once

// How viewers command a supervisor: a Unix socket in a folder of the run that only its owner can enter.

#include "core/journal/run_directory.h"

#include <chrono>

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

    /// Waits up to `patience` for a command from the owner.
    std::optional<Command> next(std::chrono::milliseconds patience);

private:
    QString path_;
    Descriptor socket_;
};

/// False if no supervisor took the command.
bool sendCommand(const RunDirectory& run, Command command);

} // namespace paceline
