#pragma once

#include "core/engine/policy.h"
#include "core/engine/tensor_file.h"

namespace paceline {

/// Saves and restores all that a rank needs to go on exactly where it was.
class Checkpoints {
public:
    enum class Purpose : uint8_t {
        Regular,
        /// For ranks that have lost their group. They leave a checkpoint of the same step as it is.
        Emergency,
        /// The file is written and then removed.
        Trial,
    };

    Checkpoints(const RankSpec& spec, const Replica& replica, Policy& policy, const Group& control,
                const RankServices& services)
        : spec_(spec), replica_(replica), policy_(policy), control_(control), services_(services) {}

    /// All ranks call this, and stream their tensors to the leader, which writes the file. It returns the file's size
    /// there, and 0 on a rank that wrote nothing.
    [[nodiscard]] int64_t save(const StepLog::Progress& progress, Purpose purpose) const;
    /// Works for any number of ranks, any layout and any policy. Throws a Failure if the checkpoint is of another model
    /// or data.
    [[nodiscard]] StepLog::Progress restore(const std::filesystem::path& path) const;
    /// For a rank that goes on from `step` without its saved random state. It must not repeat the first steps' masks.
    void seedAfresh(int64_t step) const;

private:
    /// What differs between ranks, apart from the random state. It shares memory with the replica.
    [[nodiscard]] NamedTensors ownTensors() const;
    /// All that this rank adds to a checkpoint, under its names there.
    [[nodiscard]] NamedTensors contribution(const StepLog::Progress& progress, Purpose purpose) const;
    [[nodiscard]] TensorMetadata metadata(const StepLog::Progress& progress) const;

    const RankSpec& spec_;
    const Replica& replica_;
    Policy& policy_;
    const Group& control_;
    const RankServices& services_;
};

} // namespace paceline
