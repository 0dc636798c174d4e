#pragma once

#include "core/engine/step/replica.h"

namespace paceline {

/// Averages the replicas' weights and floating-point buffers, in rounds of snapshot(), sum(), then adopt() or
/// correct(). What travels is each replica's change since the last average. It is summed in memory of its own, so a
/// round that fails leaves the model as it was.
///
/// Replicas unfreeze a parameter each in their own time. The first round after any has done so sums that parameter's
/// change by itself, and from then on all replicas average it with the others.
class WeightAverager {
public:
    struct Drift {
        double divergence = 0; ///< |own - average| / |average|
        double changeNorm = 0;
    };

    WeightAverager(Replica& replica, const AveragingSpec& spec, const Group& group);

    /// Takes the model's weights, which must be the same on all ranks, as the last average.
    void rebase();
    /// `share` is this replica's part of the window's samples.
    void snapshot(double share);
    /// The collective. It doesn't touch the model, so it may run on another thread once the device has done the
    /// snapshot. When it returns, the device has done the sum.
    [[nodiscard]] Drift sum();
    /// Sets the model to the new average.
    void adopt();
    /// For a model that has been trained since the snapshot: keeps that work, and takes `pull` of the way from the
    /// snapshot to the average.
    void correct(double pull);

    /// Averages every tracked parameter from now on. All ranks must track the same, with no round open.
    void followTracked() { admit(tracked_.indices()); }
    /// For a new group. Leaves the memory of an open round to the old one.
    void regroup();
    /// Sets the model back to the last average.
    void rewind();
    /// Makes the ranks' weights, each counted by its `share`, the model's and the last average. They need not have a
    /// last average in common. The outer optimiser takes no step.
    void pool(double share);

    /// The outer optimiser's, which is the same on all ranks.
    [[nodiscard]] const NamedTensors& sharedState() const { return momentumByName_; }
    [[nodiscard]] NamedTensors ownState() const { return compressor_.state("change_residual"); }

private:
    /// The model's own tensors of the averaged parameters, as they are now.
    [[nodiscard]] std::vector<Tensor> weights() const;
    /// Those parameters' parts of a flat tensor, in their shapes.
    [[nodiscard]] std::vector<Tensor> shapedParts(const Tensor& flat) const;
    void readWeightsInto(const Tensor& flat) const { at::_foreach_copy_(shapedParts(flat), weights()); }
    void nameMomentum();
    void sumUnfrozen();
    /// Adds parameters to the flat tensors, with their changes in the round that has just been summed.
    void admit(std::vector<size_t> indices);
    void admitUnfrozen();
    /// How far the outer optimiser moves the average, given the replicas' mean change.
    [[nodiscard]] Tensor outerStep();
    /// Anew each time: a Python module may put another tensor in a buffer's place.
    [[nodiscard]] std::vector<Tensor> floatingBuffers() const;
    [[nodiscard]] Tensor bufferValues() const;
    void replaceBuffers();
    void setBuffers(const Tensor& values) const;

    Replica& replica_;
    const Workload& model_;
    TrackedParameters& tracked_;
    const AveragingSpec& spec_;
    const Group& group_;
    std::vector<size_t> averaged_; ///< The parameters in the flat tensors. They are the same on all ranks.
    Tensor average_;
    Tensor own_; ///< This replica's change; after the sum, its distance from the new average.
    Tensor sum_;
    double share_ = 0;
    /// Two for each parameter: whether it is in unfrozenChanges_, and whether it is trainable. Then their sums.
    std::vector<double> flags_;
    std::map<size_t, Tensor> unfrozenChanges_; ///< This replica's, of the tracked parameters that aren't yet averaged.
    std::map<size_t, Tensor> unfrozenSums_;    ///< The mean change of those that any replica has.
    Tensor bufferAverage_;
    Tensor bufferSum_;
    Tensor sentBuffers_;
    Tensor momentum_;
    NamedTensors momentumByName_;
    Compressor compressor_;
};

} // namespace paceline
