#pragma once

// Conversions between float and the two 16-bit float formats, for code that reads or writes tensors without LibTorch.

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

namespace paceline {

/// An IEEE 754 half-precision number, like torch.float16: a sign, 5 bits of exponent and 10 bits of mantissa.
struct Half {
    uint16_t bits = 0;

    static constexpr float largest = 65504;

    /// Rounds to the nearest half, with ties to even. `value` must be infinite, or at most `largest` in magnitude.
    static Half of(float value) {
        const float magnitude = std::abs(value);
        int encoded = specialExponent << mantissaBits;
        if (std::isfinite(magnitude)) {
            const int exponent = magnitude < smallestNormal ? minExponent : std::ilogb(magnitude);
            const auto significand = static_cast<int>(std::nearbyint(std::ldexp(magnitude, mantissaBits - exponent)));
            // The significand's leading 1 adds to the exponent field. So does the carry, if it has been rounded up to
            // the next power of two.
            encoded = ((exponent - minExponent) << mantissaBits) + significand;
        }
        return {static_cast<uint16_t>(encoded | (std::signbit(value) ? signBit : 0))};
    }

    [[nodiscard]] float value() const {
        const int exponent = (bits >> mantissaBits) & specialExponent;
        const int mantissa = bits & (leadingOne - 1);
        float magnitude = 0;
        if (exponent == specialExponent) {
            magnitude =
                mantissa == 0 ? std::numeric_limits<float>::infinity() : std::numeric_limits<float>::quiet_NaN();
        } else if (exponent == 0) { // A subnormal number has no leading 1.
            magnitude = std::ldexp(static_cast<float>(mantissa), minExponent - mantissaBits);
        } else {
            magnitude = std::ldexp(static_cast<float>(leadingOne + mantissa), exponent - exponentBias - mantissaBits);
        }
        return (bits & signBit) != 0 ? -magnitude : magnitude;
    }

private:
    static constexpr int mantissaBits = 10;
    static constexpr int leadingOne = 1 << mantissaBits;
    static constexpr int signBit = 0x8000;
    static constexpr int exponentBias = 15;
    static constexpr int minExponent = -14;
    static constexpr int specialExponent = 0x1f; ///< An exponent field of all ones marks infinity and NaN.
    static constexpr float smallestNormal = 0x1p-14F;
};

/// A number like torch.bfloat16, which is the upper 16 bits of a float.
struct BFloat16 {
    uint16_t bits = 0;

    static constexpr float largest = 0x1.fep127F;

    /// Rounds to the nearest bfloat16, with ties to even. `value` must be infinite, or at most `largest` in magnitude.
    static BFloat16 of(float value) {
        const auto floatBits = std::bit_cast<uint32_t>(value);
        const uint32_t lowestKeptBit = (floatBits >> 16U) & 1U;
        return {static_cast<uint16_t>((floatBits + 0x7fffU + lowestKeptBit) >> 16U)};
    }

    [[nodiscard]] float value() const { return std::bit_cast<float>(uint32_t{bits} << 16U); }
};

} // namespace paceline
