#pragma once

#include "core/engine/averaging/policy.h"
#include "core/engine/checkpoint/background_writer.h"
#include "core/engine/checkpoint/frozen_tensors.h"
#include "core/engine/serialization/tensor_file.h"

namespace paceline {

/// Saves and restores all that the ranks need to resume exactly where they were.
///
/// A checkpoint is one safetensors file. One rename makes it complete, and other tools can open it. Its tensors are
/// whole, however the model was sharded. It has the model and the optimiser's state once, and under `replica/R/` what
/// differs between replicas: their buffers, their random state, and under Local SGD their optimiser state. The model's
/// buffers, and under Local SGD the optimiser's state, are the means over the replicas. A resume with another number of
/// replicas starts from those. Frozen weights are left out, as frozen_tensors.h explains.
class Checkpoints {
public:
    enum class Purpose : uint8_t {
        Regular,
        /// The ranks have lost their group. If the step has a checkpoint already, that one stays.
        Emergency,
        /// A preflight times the save. The file is written and then removed.
        Trial,
    };

    /// The point in the run at which a checkpoint was taken.
    struct Point {
        StepLog::Progress progress = {};
        bool precedesValidation = false; ///< The step had not been validated when it was saved.
    };

    Checkpoints(const RankSpec& spec, Replica& replica, Policy& policy, FrozenBaseline& frozen,
                const Group& controlGroup, const RankServices& services)
        : spec_(spec), replica_(replica), policy_(policy), frozen_(frozen), controlGroup_(controlGroup),
          services_(services) {}

    /// For an emergency or a trial. All ranks call this, and stream their tensors to the leader, which writes the file.
    /// It returns the file's size in bytes there, and 0 on a rank that wrote nothing. If the group breaks, it throws,
    /// and no file appears.
    [[nodiscard]] int64_t save(const Point& point, Purpose purpose) const;
    /// A regular save in which the leader leaves the writing to `writer`, if the checkpoint suits that. It returns true
    /// only there and then. `onWritten` is called on the leader once the file is complete, perhaps on another thread.
    [[nodiscard]] bool saveOrHandOver(const Point& point, BackgroundWriter* writer,
                                      const std::function<void()>& onWritten) const;
    /// Restores a checkpoint of any number of ranks, any layout and any policy. Each rank reads the file by itself.
    /// Throws a Failure if the checkpoint is of another model or other data.
    [[nodiscard]] Point restore(const std::filesystem::path& path) const;
    /// Seeds a rank that resumes at `step` without a saved random state. With the run's own seed, it would repeat the
    /// dropout masks of the first steps.
    void seedForResume(int64_t step) const;

private:
    /// The buffers and the policy's local state, which differ between replicas. They share memory with the replica.
    [[nodiscard]] NamedTensors localTensors() const;

    // Saving.

    [[nodiscard]] bool isWriter() const { return controlGroup_.rank() == 0 && replica_.modelGroup().isFirstMember(); }
    [[nodiscard]] std::filesystem::path pathOf(const Point& point) const;
    /// Returns the stream of the whole checkpoint on the writer. Any other rank returns once its tensors are sent.
    [[nodiscard]] std::optional<TensorStream> gatherOnWriter(const NamedTensors& tensors) const;
    /// Writes the file on this thread, and returns its size. The caller has locked the folder.
    [[nodiscard]] int64_t write(const TensorStream& stream, const Point& point, const Checksums& leftOut,
                                Purpose purpose) const;
    /// Returns the frozen tensors of the whole model that the checkpoint leaves out, and stores them if need be. The
    /// result is empty on all replicas but the first.
    [[nodiscard]] Checksums leaveOutFrozen(Purpose purpose) const;
    void storeFrozen(const Checksums& leftOut) const;
    /// All that this rank adds to a checkpoint, under the names that it has there.
    [[nodiscard]] NamedTensors tensorsToSave(const StepLog::Progress& progress, const Checksums& leftOut,
                                             Purpose purpose) const;
    /// The tensors that are the same on all replicas. It leaves out those that are saved as a mean of `local` ones.
    [[nodiscard]] NamedTensors sharedTensors(const NamedTensors& local) const;
    /// A Python workload's ExtraState. All members of a replica must call it, and the first gets their joint pickle.
    [[nodiscard]] ExtraState replicaExtraState(Purpose purpose) const;
    [[nodiscard]] TensorMetadata metadata(const Point& point, const Checksums& leftOut) const;

    // Restoring.

    void checkModelAndData(const std::filesystem::path& path, TensorFile& file) const;
    /// Makes later checkpoints refer to the same file of frozen weights as this one.
    void adoptFrozenFile(const TensorMetadata& metadata) const;
    /// Tracks the parameters that the saved run had unfrozen. Then it fits those of the `saved` tensors whose sizes
    /// depend on the tracked parameters to this rank's.
    void restoreTrackedParameters(NamedTensors& saved) const;
    /// Restores what was saved of the replica with this rank's group rank, and returns the samples that it had trained.
    [[nodiscard]] int64_t restoreLocalState(const NamedTensors& saved) const;
    /// `ownIndex` is the saved replica that this rank continues, or -1.
    void restoreExtraState(const NamedTensors& saved, int64_t step, int ownIndex) const;

    const RankSpec& spec_;
    Replica& replica_;
    Policy& policy_;
    FrozenBaseline& frozen_;
    const Group& controlGroup_;
    const RankServices& services_;
};

} // namespace paceline
