#pragma once

#include "core/engine/common/libtorch.h"

namespace paceline {

/// Shrinks a gradient to at most 1 MiB, in a way that keeps the distances between gradients. So a rank can compare its
/// own gradient with the all-reduced one, without keeping a copy.
///
/// It is a count sketch: the gradient is cut into rows, and the rows are added up with fixed random signs. A gradient
/// that fits into one row stays exact. For a longer one, a distance is typically off by 0.15%.
class GradientSketch {
public:
    GradientSketch() = default;
    /// Prepares for gradients with the size, type and device of `flat`.
    explicit GradientSketch(const Tensor& flat);

    /// The sketch of a gradient of zeros.
    [[nodiscard]] Tensor zeros() const { return at::zeros({columns_}, signs_.options()); }
    /// Adds to `sketch` the part of a gradient that begins at `offset`.
    void add(const Tensor& sketch, Tensor values, int64_t offset) const;

private:
    int64_t columns_ = 1;
    std::vector<double> hostSigns_; ///< One for each row.
    Tensor signs_;                  ///< The same on the device.
};

} // namespace paceline
