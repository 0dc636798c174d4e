#pragma once

#include "core/engine/step/replica.h"

namespace paceline {

/// The averaging of Local SGD. After each round it averages the replicas' weights and floating-point buffers, in three
/// steps: snapshot(), allReduce(), and then either adoptAverage() or applyDelayedCorrection().
///
/// Each replica sends its change since the last average, weighted by its share of the round's samples. Without an outer
/// optimiser, the mean change is added to the last average. An outer optimiser treats the mean change as a negative
/// gradient instead, and takes a step of SGD with momentum on the average. SlowMo uses plain momentum, and DiLoCo
/// Nesterov momentum.
///
/// If the all-reduce fails, the model and the last average are as they were. Where the replicas wait for it, it works
/// in the gradients' memory, which is idle between rounds. In the background it needs memory of its own.
///
/// Replicas may unfreeze a parameter at different times. The first round after any has done so all-reduces that
/// parameter's change separately. From then on all replicas average it with the other parameters.
class WeightAverager {
public:
    /// How far this replica has moved in a round.
    struct Drift {
        double divergence = 0; ///< It is |own weights - average| / |average|, with the new average.
        double changeNorm = 0; ///< It is |own weights - last average|.
    };

    WeightAverager(Replica& replica, const AveragingSpec& spec, const Group& group);

    /// Makes the model's weights the last average. They must be the same on all ranks.
    void resetAverageToModel();

    /// Computes this replica's change since the last average. `share` is its fraction of the round's samples.
    void snapshot(double share);
    /// All-reduces the snapshots, and returns once the device has the result. Under `async` it doesn't touch the
    /// model, so it may run on another thread once the device has finished the snapshot. Throws GroupBroken.
    [[nodiscard]] Drift allReduce();
    /// Sets the model to the new average. It must not have been trained since the snapshot.
    void adoptAverage();
    /// Corrects a model that has been trained since the snapshot, and keeps that work. It adds
    /// `strength * (mean of the snapshots - own snapshot)`, and in full whatever the outer optimiser adds to that mean.
    void applyDelayedCorrection(double strength);

    /// Averages every tracked parameter from here on. All ranks must track the same ones, and no round may be open.
    void includeAllTracked() { includeParameters(tracked_.indices()); }
    /// Prepares for a new group. It allocates new memory for the all-reduce, because a broken group may still write to
    /// the old.
    void regroup();
    /// Sets the model back to the last average.
    void restoreLastAverage();
    /// All-reduces the weights themselves, each replica's weighted by its `share`, so the replicas need not have a last
    /// average in common. The result becomes the model and the last average. The outer optimiser takes no step.
    void averageWholeWeights(double share);

    /// The outer optimiser's momentum, which is the same on all ranks. It shares memory with the averager.
    [[nodiscard]] const NamedTensors& sharedState() const { return momentumByName_; }
    /// The rounding error that compression carries over to the next round.
    [[nodiscard]] NamedTensors localState() const { return compressor_.state("change_residual"); }

private:
    /// The model's present tensors of the averaged parameters. They are not copies.
    [[nodiscard]] std::vector<Tensor> modelWeights() const;
    /// Views a flat tensor as one tensor for each averaged parameter.
    [[nodiscard]] std::vector<Tensor> parameterViews(const Tensor& flat) const;
    void copyWeightsInto(const Tensor& flat) const { at::_foreach_copy_(parameterViews(flat), modelWeights()); }
    /// Copies the weights from `offset` on into `part`, as they would lie in a flat tensor.
    void copyWeightsIntoPart(const Tensor& part, int64_t offset) const;
    [[nodiscard]] Compressor makeCompressor() const;
    /// Points `meanChange_` at the gradients' memory, unless the averaging is in the background.
    void borrowGradientMemory();
    void returnGradientMemory();
    /// Returns the squared norms of the new average, and of this replica's distance from it.
    [[nodiscard]] std::pair<Tensor, Tensor> measureNewAverage() const;

    /// Updates the momentum, and turns `meanChange_` into how far the average moves.
    void stepOuterOptimizer();
    void rebuildMomentumViews();

    /// Finds out which parameters any replica has unfrozen, and all-reduces their changes.
    void allReduceUnfrozen();
    /// Includes the parameters that allReduceUnfrozen() has found.
    void includeUnfrozen();
    /// Adds parameters to the flat tensors, with their changes in the round that has just been all-reduced.
    void includeParameters(std::vector<size_t> indices);
    /// Lays `flat` out anew for the parameters `indices`. One that it lacks gets its entry of `newValues`, or zeros.
    [[nodiscard]] Tensor widen(const Tensor& flat, const std::vector<size_t>& indices,
                               const std::map<size_t, Tensor>& newValues) const;

    /// It asks the model each time, because a Python module may put another tensor in a buffer's place.
    [[nodiscard]] std::vector<Tensor> floatingBuffers() const;
    /// A flat fp64 copy of the floating-point buffers. It is undefined if the model has none.
    [[nodiscard]] Tensor readBuffers() const;
    void writeBuffers(const Tensor& flat) const;
    void adoptBufferAverage();

    Replica& replica_;
    const Workload& workload_;
    TrackedParameters& tracked_;
    const AveragingSpec& spec_;
    const Group& group_;
    /// The indices of the parameters in the next three flat tensors and in the momentum. They are the same on all
    /// ranks.
    std::vector<size_t> averagedIndices_;
    Tensor average_; ///< The last average.
    /// After snapshot() it is this replica's change. After allReduce() it is that change minus the mean change. It is
    /// defined only if the averaging is in the background, where the model moves on meanwhile.
    Tensor localChange_;
    /// After snapshot() it is this replica's change times its share. After allReduce() it is the mean change.
    Tensor meanChange_;
    Tensor squaredChange_; ///< The squared norm of this replica's change at the snapshot.
    double share_ = 0;
    /// Two flags for each parameter of the model. The first half says whether it is in `unfrozenChanges_`, and the
    /// second half whether it requires a gradient. allReduceUnfrozen() turns the flags into counts of replicas.
    std::vector<double> parameterFlags_;
    /// This replica's change of each parameter that is tracked, but not yet in the flat tensors.
    std::map<size_t, Tensor> unfrozenChanges_;
    /// The mean change of each parameter that is in any replica's `unfrozenChanges_`.
    std::map<size_t, Tensor> unfrozenMeanChanges_;
    Tensor bufferAverage_;    ///< The buffers' last average. It is undefined if there are no floating-point buffers.
    Tensor bufferMeanChange_; ///< It is for the buffers what `meanChange_` is for the weights.
    Tensor sentBuffers_;      ///< The buffers' values at the snapshot.
    Tensor momentum_;         ///< It is undefined without an outer optimiser.
    NamedTensors momentumByName_;
    Compressor compressor_;
};

} // namespace paceline
