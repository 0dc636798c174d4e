#pragma once

// Starts, resumes and stops runs, by starting and messaging their supervisors.

#include "core/control/attempt_request.h"
#include "core/control/control_socket.h"
#include "core/runfile/validation/run_config.h"

namespace paceline {

/// A supervisor holds its run's lock for a moment after it has journalled the run's end. Others wait this long for it.
constexpr std::chrono::seconds supervisorExitTimeout{4};

/// Starts, resumes and stops runs, for the window and the command line alike.
///
/// To launch a run, it takes the run's lock, journals a new attempt, and starts a detached supervisor process that
/// inherits the lock. The run then no longer depends on the caller. Every method may throw a Failure.
class Launcher {
public:
    /// The file descriptor on which a new supervisor finds the run's lock.
    static constexpr int lockDescriptor = 3;

    /// `program` is the path of the `paceline` command, whose hidden subcommand `supervise` is the supervisor. Pass
    /// `attended` if the caller shows the user the questions that SSH logins ask.
    explicit Launcher(QString program, bool attended = false) : program_(std::move(program)), attended_(attended) {}

    /// Launches a new run. Without a `directory`, it makes a new one in `output.dir`.
    [[nodiscard]] RunDirectory start(const RunConfig& config, const QString& directory = {},
                                     const AttemptOptions& options = {}) const;
    /// Begins a new attempt of a run that is over.
    CodeUpdate resume(const RunDirectory& run, const RunConfig& config, // NOLINT(modernize-use-nodiscard)
                      const AttemptOptions& options = {}) const;

    /// Starts a new supervisor for a run that isn't over but has lost its own. Returns whether it did.
    bool ensureSupervisor(const RunDirectory& run) const; // NOLINT(modernize-use-nodiscard)
    /// Returns whether the run is really going on. A run without a supervisor gets a new one, and the call waits until
    /// that has looked for the ranks. If the ranks have gone, it also waits for the supervisor to finish.
    [[nodiscard]] bool superviseIfUnderWay(const RunDirectory& run) const;

    /// Stops or kills a run. It returns once the supervisor has received the command, or the run is over. Both commands
    /// cancel a queued run.
    void command(const RunDirectory& run, Command command) const;
    /// Stops or kills several runs. The last in the queue goes first, so none of them starts in another's place.
    void commandAll(const std::vector<RunDirectory>& runs, Command command) const;

private:
    /// `firstCode` describes the snapshot of a new run, and has no value for a resume.
    CodeUpdate beginAttempt(const RunDirectory& run, const RunConfig& config, // NOLINT(modernize-use-nodiscard)
                            AttemptOptions options, const std::optional<CodeUpdate>& firstCode) const;
    /// Starts a supervisor for the attempt that was journalled last.
    void spawnSupervisor(const RunDirectory& run, const FileDescriptor& lock) const;

    QString program_;
    bool attended_;
};

} // namespace paceline
