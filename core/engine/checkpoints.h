#pragma once

#include "core/engine/policy.h"

namespace paceline {

/// Saves and restores all that a rank needs to go on exactly where it was.
class Checkpoints {
public:
    Checkpoints(const RankSpec& spec, const Replica& replica, Policy& policy, const Group& control,
                const RankServices& services)
        : spec_(spec), replica_(replica), policy_(policy), control_(control), services_(services) {}

    /// All ranks call this; the leader writes the file, and removes the oldest. Returns the file's name; or nothing,
    /// if it is there already and not to be replaced.
    [[nodiscard]] std::string save(const StepLog::Progress& progress, bool replace = true) const;
    /// Works for any number of ranks, any layout and any policy. Throws a Failure if the checkpoint is of another model
    /// or data.
    [[nodiscard]] StepLog::Progress restore(const std::filesystem::path& path) const;

private:
    /// What differs between ranks, apart from the random state. It shares memory with the replica.
    [[nodiscard]] NamedTensors ownTensors() const;

    const RankSpec& spec_;
    const Replica& replica_;
    Policy& policy_;
    const Group& control_;
    const RankServices& services_;
};

} // namespace paceline
