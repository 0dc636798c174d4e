#pragma once

// A model's parameters as the engine sees them, and the set of those that it trains.

#include "core/engine/common/libtorch.h"

namespace paceline {

/// Views a dense tensor's memory as one dimension, whatever its layout.
inline Tensor flatView(const Tensor& tensor) {
    return tensor.as_strided({tensor.numel()}, {1});
}

/// One of a model's parameters, with the shape and layout that it had when the model was built.
///
/// A Python workload may give `tensor` other storage, other strides or another requires_grad at any time, and may do
/// so on one rank before another. So gradients, optimiser moments and averages always keep the original layout.
class Parameter {
public:
    Parameter(std::string parameterName, Tensor parameterTensor);

    /// Views `flat`, which has as many values as the parameter, in the parameter's original shape and strides.
    [[nodiscard]] Tensor viewInOriginalLayout(const Tensor& flat) const { return flat.as_strided(sizes_, strides_); }
    [[nodiscard]] int64_t valueCount() const { return valueCount_; }
    [[nodiscard]] bool wasBuiltTrainable() const { return wasBuiltTrainable_; }
    [[nodiscard]] bool hasOriginalLayout() const { return tensor.strides() == at::IntArrayRef(strides_); }
    /// Throws a Failure if the workload has changed the tensor's shape, type or device.
    void checkShapeTypeAndDevice() const;

    std::string name;
    Tensor tensor;

private:
    std::vector<int64_t> sizes_;
    std::vector<int64_t> strides_;
    int64_t valueCount_;
    at::ScalarType type_;
    at::Device device_;
    bool wasBuiltTrainable_;
};

/// The parameters for which the engine keeps a gradient, optimiser state and an average.
///
/// At first these are the trainable ones, so a frozen backbone costs no memory and no traffic. A parameter is added
/// once it gets a gradient, and stays even if it is frozen again.
class TrackedParameters {
public:
    /// `all` must outlive this object.
    explicit TrackedParameters(const std::vector<Parameter>& all);

    /// All of the model's parameters, tracked or not.
    [[nodiscard]] const std::vector<Parameter>& all() const { return all_; }
    /// The indices in all() of the tracked parameters, in ascending order.
    [[nodiscard]] const std::vector<size_t>& indices() const { return indices_; }
    [[nodiscard]] bool contains(size_t index) const { return std::ranges::binary_search(indices_, index); }
    /// The number of values in all tracked parameters.
    [[nodiscard]] int64_t valueCount() const;
    /// The type and device in which gradients and weights are all-reduced. The type is fp32, or fp64 if a parameter
    /// that was built trainable has that type.
    [[nodiscard]] const at::TensorOptions& reductionOptions() const { return reductionOptions_; }

    /// Tracks these parameters too. Returns whether any of them is new.
    bool add(const std::vector<size_t>& indices);

    /// Makes add() keep a copy of each new parameter's values. The parameter was frozen until then, so these are the
    /// values that all replicas share, and Local SGD measures the parameter's change from them.
    void keepFrozenValues() { keepsFrozenValues_ = true; }
    /// The flat copies that add() has kept, by index. The caller erases a copy once it has no more use for it.
    [[nodiscard]] std::map<size_t, Tensor>& frozenValues() { return frozenValues_; }
    /// Copies a parameter's values into a flat tensor, in its original layout and with reductionOptions().
    [[nodiscard]] Tensor flatCopy(size_t index) const;

private:
    const std::vector<Parameter>& all_;
    std::vector<size_t> indices_;
    at::TensorOptions reductionOptions_;
    bool keepsFrozenValues_ = false;
    std::map<size_t, Tensor> frozenValues_;
};

/// The indices at which `values` are above zero.
std::vector<size_t> indicesOfPositive(const std::vector<double>& values);

} // namespace paceline
