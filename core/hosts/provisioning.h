#pragma once

// Gives a host what its ranks need: the engine, Python packages and single files. It also fetches checkpoints, and
// compares clocks. A relative path on the host starts in its workdir. All calls block, and throw a Failure.

#include "core/hosts/agent.h"

#include <filesystem>

namespace paceline {

/// Receives a line for the user about what is being done.
using OnActivity = std::function<void(const Message&)>;

/// Strips what a host must not see: another host's `env`, which may hold secrets, and how the user reaches that host.
Settings withoutHostSettings(const Settings& settings);

/// The request for a host's facts. It obeys a CUDA_VISIBLE_DEVICES in the host's `env`, or else in that of all hosts.
MachineRequest machineRequestFor(const HostSpec& host, const Environment& envOfAllHosts = {});

/// Makes sure that a PyTorch environment has its engine. If it has none, this machine's build is copied, provided that
/// the fingerprints match and the copy can be imported there. Otherwise the engine is compiled on the host.
void provideEngine(Agent& agent, const RuntimeFacts& runtime, const OnActivity& onActivity);

/// Makes sure that an interpreter has a workload's packages. A missing one is a Failure, unless `request.install` is
/// set. Returns the folder with the packages that Paceline has installed for this interpreter.
QString providePackages(Agent& agent, const PackagesRequest& request, const OnActivity& onActivity);

/// Copies a file to the host. It appears there whole and verified, or not at all.
void putFile(Agent& agent, const QString& localPath, const QString& hostPath, const OnActivity& onActivity = {});

/// Copies a checkpoint from the host. If the local file `earlierCheckpoint` exists, the chunks that it has at the same
/// offset are taken from it, and not fetched. `betweenBlocks` is called after each request, and may use the agent.
/// Returns the number of bytes that were fetched, or nothing if the host has no such file.
std::optional<qint64> getCheckpoint(Agent& agent, const QString& hostPath, const std::filesystem::path& localPath,
                                    const std::filesystem::path& earlierCheckpoint,
                                    const std::function<void()>& betweenBlocks);

/// How far a host's clock is from this machine's.
struct ClockOffset {
    double seconds = 0; ///< The host's time minus this machine's.
    double error = 0;   ///< The most by which `seconds` can be wrong.
};

/// Uses Cristian's algorithm: it asks for the host's time several times, and trusts the shortest round trip.
ClockOffset measureClock(Agent& agent);

/// This machine's Unix time, in seconds.
double unixTime();

} // namespace paceline
