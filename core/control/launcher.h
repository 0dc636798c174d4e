#pragma once

#include "core/control/code_update.h"
#include "core/control/control_socket.h"
#include "core/runfile/validation/run_config.h"
#include "core/runs/state/kept_weights.h"

namespace paceline {

/// What an attempt does if its data is not what the run has trained on.
enum class OnChangedData : uint8_t {
    Warn, ///< For an attempt that nobody is there to decide on.
    Refuse,
    Accept,
};

/// What an attempt begins with, beside its settings.
struct AttemptNotes {
    QStringList changes = {}; ///< Against the attempt, or the run, before it.
    bool installPackages = false;
    QString parentRun = {};
    int restarts = 0;      ///< Since the user last started it.
    bool attended = false; ///< Someone is there to answer a login's questions.
    bool trial = false;
    bool survey = false;                        ///< A trial that only times the layers, for a plan.
    bool queued = false;                        ///< It waits until the runs before it are done with its devices.
    std::optional<KeptWeights> checkpoint = {}; ///< Empty for the newest.
    CodeChoice code = CodeChoice::Snapshot;
    OnChangedData onChangedData = OnChangedData::Warn;
    QJsonObject optimizerSources = {}; ///< A workload's own optimiser gives way to --set, but not to the run file.
    QStringList forwarded = {};        ///< The names of the variables that go to all ranks.

    /// What a user's resume does unless told otherwise.
    static AttemptNotes ofResume() { return {.code = CodeChoice::Project, .onChangedData = OnChangedData::Refuse}; }
};

/// Journals a new attempt after the one in `state`, and returns. The caller holds the run's lock.
void journalAttempt(const RunDirectory& run, const RunState& state, const QString& text, const QJsonObject& settings,
                    const AttemptNotes& notes, const CodeUpdate& code = {});

/// Starts, resumes and stops runs, for the window and the command line alike. Calls throw a Failure.
class Launcher {
public:
    /// The descriptor on which a new supervisor finds the run's lock.
    static constexpr int lockDescriptor = 3;

    /// `program` is the command line, which also is the supervisor.
    /// If it is `attended`, the caller shows the questions that logins ask.
    explicit Launcher(QString program, bool attended = false) : program_(std::move(program)), attended_(attended) {}

    /// Makes the run's directory, by default in output.dir, and detaches a supervisor for it.
    [[nodiscard]] RunDirectory start(const RunConfig& config, const QString& directory = {},
                                     const AttemptNotes& notes = {}) const;
    /// Like start(), with the code as it is now; but the supervisor first waits for the run's turn on its devices.
    [[nodiscard]] RunDirectory queue(const RunConfig& config) const { return start(config, {}, {.queued = true}); }
    /// Begins a new attempt of a run that is over.
    CodeUpdate resume(const RunDirectory& run, const RunConfig& config,
                      const AttemptNotes& notes = {}) const; // NOLINT(modernize-use-nodiscard)
    /// Gives a new supervisor to a run that isn't over and has none. Returns whether it did.
    bool adopt(const RunDirectory& run) const; // NOLINT(modernize-use-nodiscard)
    /// Whether the run is really going on. One without a supervisor gets a new one. It waits until that has found out,
    /// and until the supervisor of a run whose ranks have gone has finished.
    [[nodiscard]] bool isUnderWay(const RunDirectory& run) const;
    /// Returns once the supervisor has the command, or the run is over. Either command cancels a queued run.
    void command(const RunDirectory& run, Command command) const;
    /// The same for several, in an order that lets none of them start in another's place.
    void commandAll(const std::vector<RunDirectory>& runs, Command command) const;

private:
    /// `first` is the code of a new run.
    CodeUpdate begin(const RunDirectory& run, const RunConfig& config,
                     AttemptNotes notes, // NOLINT(modernize-use-nodiscard)
                     const std::optional<CodeUpdate>& first) const;
    /// For the attempt that was journalled last.
    void spawnSupervisor(const RunDirectory& run, const Descriptor& lock) const;

    QString program_;
    bool attended_;
};

} // namespace paceline
