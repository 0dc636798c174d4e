#include "core/engine/collectives/gradient_sketch.h"

#include <random>

namespace paceline {
namespace {

/// It is a prime, so that the sketch's columns don't line up with those of a weight matrix.
constexpr int64_t maxSketchColumns = 262'139;

} // namespace

GradientSketch::GradientSketch(const Tensor& flat) : columns_(std::clamp<int64_t>(flat.numel(), 1, maxSketchColumns)) {
    std::mt19937 generator; // NOLINT(bugprone-random-generator-seed): every run uses the same signs
    for (int64_t offset = 0; offset < flat.numel(); offset += columns_) {
        hostSigns_.push_back(generator() % 2 == 0 ? 1 : -1);
    }
    signs_ = at::tensor(hostSigns_, at::kDouble).to(flat.options());
}

void GradientSketch::add(const Tensor& sketch, Tensor values, int64_t offset) const {
    while (values.numel() > 0) {
        const int64_t row = offset / columns_;
        const int64_t column = offset % columns_;
        const int64_t wholeRows = column == 0 ? values.numel() / columns_ : 0;
        const int64_t count = wholeRows > 1 ? wholeRows * columns_ : std::min(columns_ - column, values.numel());
        const Tensor part = values.narrow(0, 0, count);
        if (wholeRows > 1) {
            sketch.addmv_(part.view({wholeRows, columns_}).t(), signs_.narrow(0, row, wholeRows));
        } else {
            sketch.narrow(0, column, count).add_(part, /*alpha=*/hostSigns_[static_cast<size_t>(row)]);
        }
        values = values.slice(0, count);
        offset += count;
    }
}

} // namespace paceline
