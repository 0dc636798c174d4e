#pragma once

#include "core/engine/common/libtorch.h"

namespace paceline {

/// Rounds a flat buffer's values to 16 bits for sending. What rounding takes from one round is added to the next, so
/// nothing is lost over time, however small the values are.
class Compressor {
public:
    /// `type` is none, bf16 or fp16.
    Compressor(const std::string& type, const Tensor& flat)
        : type_(type == "bf16" ? at::kBFloat16 : at::kHalf),
          residual_(type == "none" ? Tensor() : at::zeros_like(flat)) {}

    /// What to send for `values`, which stand at `offset` in the flat buffer.
    [[nodiscard]] Tensor pack(const Tensor& values, int64_t offset = 0) const {
        if (!residual_.defined()) {
            return values;
        }
        const Tensor owed = residual_.narrow(0, offset, values.numel());
        Tensor packed = owed.add_(values).to(type_);
        // Under loss scaling an overflow only skips its step, and must not spoil the later ones.
        owed.sub_(packed).nan_to_num_(0, 0, 0);
        return packed;
    }

    /// Its memory under `name`, if it has any.
    [[nodiscard]] NamedTensors state(const std::string& name) const {
        return residual_.defined() ? NamedTensors{{name, residual_}} : NamedTensors();
    }

private:
    at::ScalarType type_;
    Tensor residual_;
};

} // namespace paceline
