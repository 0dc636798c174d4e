#pragma once

#include "core/engine/common/libtorch.h"

namespace paceline {

/// A dense tensor's memory as one row, whatever its layout.
inline Tensor flatView(const Tensor& tensor) {
    return tensor.as_strided({tensor.numel()}, {1});
}

/// One of a model's parameters, and how it was when the model was built.
///
/// A Python workload may give `tensor` other storage, other strides or another requires_grad at any time, and may do
/// so on one rank before another. So gradients, moments and averages always keep the layout from when it was built.
class Parameter {
public:
    Parameter(std::string givenName, Tensor givenTensor);

    /// Views `row`, which has as many values as the parameter, in the parameter's first shape and layout.
    [[nodiscard]] Tensor shaped(const Tensor& row) const { return row.as_strided(sizes_, strides_); }
    [[nodiscard]] int64_t valueCount() const { return valueCount_; }
    [[nodiscard]] bool wasBuiltTrainable() const { return wasBuiltTrainable_; }
    [[nodiscard]] bool hasFirstLayout() const { return tensor.strides() == at::IntArrayRef(strides_); }
    /// Throws a Failure if the workload has changed the tensor's shape, type or device.
    void checkForm() const;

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

/// The parameters that have room for a gradient, optimiser state and an average.
///
/// At first these are the trainable ones, so a frozen backbone costs no memory and no traffic. A parameter is added
/// once it gets a gradient, and stays even if it is frozen again.
class TrackedParameters {
public:
    /// `all` must outlive it.
    explicit TrackedParameters(const std::vector<Parameter>& all);

    [[nodiscard]] const std::vector<Parameter>& all() const { return all_; }
    /// Places in all(), in ascending order.
    [[nodiscard]] const std::vector<size_t>& indices() const { return indices_; }
    [[nodiscard]] bool contains(size_t index) const { return std::ranges::binary_search(indices_, index); }
    [[nodiscard]] int64_t valueCount() const;
    /// The type that gradients and weights are summed in.
    [[nodiscard]] const at::TensorOptions& sumOptions() const { return sumOptions_; }

    /// Returns whether any of them is new.
    bool add(const std::vector<size_t>& indices);

    /// From now on, add() keeps a copy of each new parameter's values, which are still those that all replicas share.
    void keepFrozenValues() { keepsFrozenValues_ = true; }
    /// Those copies as rows, by index. Whoever has no more use for one erases it.
    [[nodiscard]] std::map<size_t, Tensor>& frozenValues() { return frozenValues_; }
    /// A copy of a parameter's present values as a row, in its first layout and in the type of sumOptions().
    [[nodiscard]] Tensor copyAsRow(size_t index) const;

private:
    const std::vector<Parameter>& all_;
    std::vector<size_t> indices_;
    at::TensorOptions sumOptions_;
    bool keepsFrozenValues_ = false;
    std::map<size_t, Tensor> frozenValues_;
};

/// The places at which `values` are above zero.
std::vector<size_t> positivePlaces(const std::vector<double>& values);

} // namespace paceline
