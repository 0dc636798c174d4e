#pragma once

#include "core/engine/averaging/policy.h"
#include "core/engine/serialization/tensor_file.h"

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

    /// Where a checkpoint stands.
    struct Point {
        StepLog::Progress progress;
        bool precedesValidation = false; ///< Its step had not been validated when it was saved.
    };

    Checkpoints(const RankSpec& spec, Replica& replica, Policy& policy, const Group& control,
                const RankServices& services)
        : spec_(spec), replica_(replica), policy_(policy), control_(control), services_(services) {}

    /// All ranks call this, and stream their tensors to the leader, which writes the file. It returns the file's size
    /// there, and 0 on a rank that wrote nothing.
    [[nodiscard]] int64_t save(const Point& point, Purpose purpose) const;
    /// Works for any number of ranks, any layout and any policy. Throws a Failure if the checkpoint is of another model
    /// or data.
    [[nodiscard]] Point restore(const std::filesystem::path& path) const;
    /// For a rank that goes on from `step` without its saved random state. It must not repeat the first steps' masks.
    void seedAfresh(int64_t step) const;

private:
    /// What differs between ranks, apart from the random state. It shares memory with the replica.
    [[nodiscard]] NamedTensors ownTensors() const;
    /// Tracks what the saved run had unfrozen, and fits the tensors that go by tracked parameters to this rank's.
    void trackAsSaved(NamedTensors& saved) const;
    /// All that this rank adds to a checkpoint, under its names there.
    [[nodiscard]] NamedTensors contribution(const StepLog::Progress& progress, Purpose purpose) const;
    [[nodiscard]] TensorMetadata metadata(const Point& point) const;

    const RankSpec& spec_;
    Replica& replica_;
    Policy& policy_;
    const Group& control_;
    const RankServices& services_;
};

} // namespace paceline
