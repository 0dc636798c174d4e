#pragma once

// Gets a host what its ranks need. Paths on the host are relative to Paceline's folder there.

#include "core/hosts/agent.h"

#include <filesystem>

namespace paceline {

using OnActivity = std::function<void(const Message&)>;

/// Gives the environment that `runtime` describes its engine: the one it has, else a copy of this machine's build if
/// that matches and imports there, else one built on the host.
void provideEngine(Agent& agent, const QJsonObject& runtime, const OnActivity& onActivity);

/// Throws a Failure if the interpreter lacks any of them, unless told to `install` those. Returns the folder that holds
/// what Paceline has installed for it.
QString providePackages(Agent& agent, QJsonObject request, bool install, const OnActivity& onActivity);

/// The file appears on the host whole and verified, or not at all.
void putFile(Agent& agent, const QString& from, const QString& to, const OnActivity& onActivity = {});

/// Fetches a checkpoint, but not those chunks of it that `earlier`, if given, has in the same place. Returns the bytes
/// that it fetched; nothing if the host has no such file.
std::optional<qint64> getCheckpoint(Agent& agent, const QString& from, const std::filesystem::path& to,
                                    const std::filesystem::path& earlier, const std::function<void()>& betweenPieces);

struct ClockOffset {
    double seconds = 0; ///< The host's clock less this machine's.
    double error = 0;
};

ClockOffset measureClock(Agent& agent);

/// This machine's Unix time, in seconds.
double unixTime();

} // namespace paceline
