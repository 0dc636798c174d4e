#pragma once

#include "core/contract/choices.h"
#include "core/engine/common/libtorch.h"

namespace paceline {

/// Rounds the values of a flat buffer to 16 bits before an all-reduce, with error feedback: the rounding error of one
/// call is kept as a residual and added to the values of the next. So nothing is lost over time, however small the
/// values are.
class Compressor {
public:
    /// Makes a compressor that passes values through unchanged.
    Compressor() = default;
    /// The residual gets the size, type and device of `flat`.
    Compressor(Compression compression, const Tensor& flat)
        : sentType_(compression == Compression::Bf16 ? at::kBFloat16 : at::kHalf),
          residual_(compression == Compression::None ? Tensor() : at::zeros_like(flat)) {}

    /// Returns what to send for `values`, which begin at `offset` in the flat buffer, and updates their residual.
    [[nodiscard]] Tensor compress(const Tensor& values, int64_t offset = 0) const {
        if (!residual_.defined()) {
            return values;
        }
        const Tensor residual = residual_.narrow(0, offset, values.numel());
        Tensor compressed = residual.add_(values).to(sentType_);
        // Under loss scaling an overflow only skips its step, so it must not stay in the residual and spoil later
        // steps.
        residual.sub_(compressed).nan_to_num_(0, 0, 0);
        return compressed;
    }

    /// Returns the residual under `name`, for a checkpoint. The result is empty without compression.
    [[nodiscard]] NamedTensors state(const std::string& name) const {
        return residual_.defined() ? NamedTensors{{name, residual_}} : NamedTensors();
    }

private:
    at::ScalarType sentType_ = at::kHalf;
    Tensor residual_; ///< Undefined without compression.
};

} // namespace paceline
