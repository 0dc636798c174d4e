#include "core/artifact/weights.h"

#include "core/base/float16.h"
#include "core/base/message.h"
#include "core/data/formats/array.h"

#include <cmath>
#include <limits>
#include <optional>

namespace paceline {
namespace {

const QString scaleSuffix = ":scale";

std::optional<Element> floatingType(const QString& dtype) {
    static const std::map<QString, Element> types = {
        {"F16", Element::F16}, {"BF16", Element::BF16}, {"F32", Element::F32}, {"F64", Element::F64}};
    return types.contains(dtype) ? std::optional(types.at(dtype)) : std::nullopt;
}

/// Decodes the elements by reading them as an Array of one sample.
std::vector<float> decodeAsFloats(const QByteArray& bytes, Element type) {
    Array array(type, {bytes.size() / elementBytes(type)});
    const Bytes source{.view = {bytes.constData(), static_cast<size_t>(bytes.size())}};
    array.addSamples(source, 0, 1, TrailingBytes::Refuse);
    std::vector<float> values(static_cast<size_t>(array.width()));
    array.read(0, values.data());
    return values;
}

template <typename Value>
QByteArray bytesOfValues(const std::vector<Value>& values) {
    return {reinterpret_cast<const char*>(values.data()), static_cast<qsizetype>(values.size() * sizeof(Value))};
}

/// Calls `test` with each value and its index, until it returns false.
template <typename Test>
bool holdsForAllValues(const StoredTensor& tensor, Element type, const Test& test) {
    bool holds = true;
    size_t index = 0;
    tensor.bytes.forEachBlock([&](const QByteArray& block) {
        if (!holds) {
            return;
        }
        for (const float value : decodeAsFloats(block, type)) {
            if (!test(value, index)) {
                holds = false;
                return;
            }
            ++index;
        }
    });
    return holds;
}

/// A tensor of `dtype` whose elements are computed when they are read, by `convert` from each value and its index.
template <typename Convert>
StoredTensor convertedTensor(const StoredTensor& tensor, Element type, const QString& dtype, const Convert& convert) {
    using Value = std::invoke_result_t<Convert, float, size_t>;
    constexpr qint64 targetBytes = sizeof(Value);
    const qint64 sourceBytes = elementBytes(type);
    const auto read = [source = tensor.bytes, type, sourceBytes, convert](qint64 offset, qint64 count) {
        const qint64 firstIndex = offset / targetBytes;
        const std::vector<float> values =
            decodeAsFloats(source.read(firstIndex * sourceBytes, count / targetBytes * sourceBytes), type);
        std::vector<Value> converted(values.size());
        for (size_t i = 0; i < values.size(); ++i) {
            converted[i] = convert(values[i], static_cast<size_t>(firstIndex) + i);
        }
        return bytesOfValues(converted);
    };
    return {dtype, tensor.shape, {tensor.bytes.size / sourceBytes * targetBytes, read}};
}

StoredTensor inSinglePrecision(const StoredTensor& tensor, Element type) {
    return convertedTensor(tensor, type, "F32", [](float value, size_t) { return value; });
}

/// Converts to `Narrow`, a 16-bit type, or to fp32 if a value doesn't fit into that.
template <typename Narrow>
StoredTensor inHalfPrecision(const StoredTensor& tensor, Element type, const QString& dtype) {
    const auto fits = [](float value, size_t) { return std::abs(value) <= Narrow::largest || std::isinf(value); };
    if (!holdsForAllValues(tensor, type, fits)) {
        return inSinglePrecision(tensor, type);
    }
    return convertedTensor(tensor, type, dtype, [](float value, size_t) { return Narrow::of(value); });
}

size_t valuesPerRow(const StoredTensor& tensor, Element type, size_t rowCount) {
    if (rowCount == 0) {
        throw Failure(message("artifact_damaged", "A tensor lies outside its file."));
    }
    return (static_cast<size_t>(tensor.bytes.size / elementBytes(type)) + rowCount - 1) / rowCount;
}

/// Adds the int8 tensor and its scales to `weights`. Each row's largest magnitude becomes 127. Returns false, and adds
/// nothing, if a value isn't finite.
bool addQuantized(Weights& weights, const QString& name, const StoredTensor& tensor, Element type) {
    constexpr float largestLevel = 127;
    const auto rowCount = static_cast<size_t>(tensor.shape.front());
    const auto scales = std::make_shared<std::vector<float>>(rowCount, std::numeric_limits<float>::min());
    const size_t width = valuesPerRow(tensor, type, rowCount);
    const auto widenScale = [&](float value, size_t index) {
        float& scale = (*scales)[index / width];
        scale = std::max(scale, std::abs(value) / largestLevel);
        return std::isfinite(value);
    };
    if (!holdsForAllValues(tensor, type, widenScale)) {
        return false;
    }
    weights[name] = convertedTensor(tensor, type, "I8", [scales, width](float value, size_t index) {
        return static_cast<int8_t>(std::nearbyint(value / (*scales)[index / width]));
    });
    weights[name + scaleSuffix] = {"F32", {tensor.shape.front()}, Content::inMemory(bytesOfValues(*scales))};
    return true;
}

} // namespace

Weights convertToPrecision(const Weights& weights, WeightsPrecision precision) {
    Weights converted;
    for (const auto& [name, tensor] : weights) {
        const std::optional<Element> type = floatingType(tensor.dtype);
        const bool isWideEnough = type && precision == WeightsPrecision::Fp32 && *type >= Element::F32;
        if (!type || tensor.bytes.size == 0 || isWideEnough) {
            converted[name] = tensor;
        } else if (precision == WeightsPrecision::Fp16) {
            converted[name] = inHalfPrecision<Half>(tensor, *type, "F16");
        } else if (precision == WeightsPrecision::Bf16) {
            converted[name] = inHalfPrecision<BFloat16>(tensor, *type, "BF16");
        } else {
            const bool wantsInt8 = precision == WeightsPrecision::Int8 && tensor.shape.size() >= 2;
            if (!wantsInt8 || !addQuantized(converted, name, tensor, *type)) {
                converted[name] = inSinglePrecision(tensor, *type);
            }
        }
    }
    return converted;
}

Weights dequantize(const Weights& weights) {
    Weights restored = weights;
    for (const auto& [name, tensor] : weights) {
        const auto scaleTensor = weights.find(name + scaleSuffix);
        if (scaleTensor == weights.end() || tensor.dtype != "I8") {
            continue;
        }
        const Content& scaleBytes = scaleTensor->second.bytes;
        const auto scales = std::make_shared<const std::vector<float>>(
            decodeAsFloats(scaleBytes.read(0, scaleBytes.size), Element::F32));
        const size_t width = valuesPerRow(tensor, Element::I8, scales->size());
        restored[name] = convertedTensor(tensor, Element::I8, "F32", [scales, width](float level, size_t index) {
            return level * (*scales)[index / width];
        });
        restored.erase(scaleTensor->first);
    }
    return restored;
}

} // namespace paceline
