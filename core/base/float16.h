#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

namespace paceline {

/// IEEE half precision.
struct Half {
    uint16_t bits = 0;

    static constexpr float largest = 65504;

    /// To the nearest, with ties to even. `value` must be finite and within `largest`, or infinite.
    static Half of(float value) {
        const float size = std::abs(value);
        int magnitude = 0x7c00;
        if (std::isfinite(size)) {
            const int exponent = size < 0x1p-14F ? -14 : std::ilogb(size);
            // A mantissa that rounds up to the next power of two carries into the exponent.
            magnitude = ((exponent + 14) << 10) + static_cast<int>(std::nearbyint(std::ldexp(size, 10 - exponent)));
        }
        return {static_cast<uint16_t>(magnitude | (std::signbit(value) ? 0x8000 : 0))};
    }

    [[nodiscard]] float value() const {
        const int exponent = (bits >> 10) & 0x1f;
        const int mantissa = bits & 0x3ff;
        float size =
            std::ldexp(static_cast<float>(mantissa + (exponent > 0 ? 0x400 : 0)), (exponent > 0 ? exponent : 1) - 25);
        if (exponent == 0x1f) {
            size = mantissa == 0 ? std::numeric_limits<float>::infinity() : std::numeric_limits<float>::quiet_NaN();
        }
        return (bits & 0x8000) != 0 ? -size : size;
    }
};

/// bfloat16: the upper half of a float.
struct BrainFloat {
    uint16_t bits = 0;

    static constexpr float largest = 0x1.fep127F;

    /// As Half::of().
    static BrainFloat of(float value) {
        const auto all = std::bit_cast<uint32_t>(value);
        return {static_cast<uint16_t>((all + 0x7fffU + ((all >> 16U) & 1U)) >> 16U)};
    }

    [[nodiscard]] float value() const { return std::bit_cast<float>(uint32_t{bits} << 16U); }
};

} // namespace paceline
