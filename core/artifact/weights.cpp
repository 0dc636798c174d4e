#include "core/artifact/weights.h"

#include "core/base/float16.h"
#include "core/base/message.h"
#include "core/data/formats/array.h"

#include <QJsonArray>

namespace paceline {
namespace {

const QString scaleSuffix = ":scale";

std::optional<Element> floatingType(const QString& dtype) {
    static const std::map<QString, Element> types = {
        {"F16", Element::F16}, {"BF16", Element::BF16}, {"F32", Element::F32}, {"F64", Element::F64}};
    return types.contains(dtype) ? std::optional(types.at(dtype)) : std::nullopt;
}

std::vector<float> floatsOf(const QByteArray& bytes, Element type) {
    Array array(type, {bytes.size() / elementBytes(type)});
    array.add({{}, {bytes.constData(), static_cast<size_t>(bytes.size())}}, 0, 1, true);
    std::vector<float> values(static_cast<size_t>(array.width()));
    array.read(0, values.data());
    return values;
}

template <typename Value>
QByteArray bytesOfValues(const std::vector<Value>& values) {
    return {reinterpret_cast<const char*>(values.data()), static_cast<qsizetype>(values.size() * sizeof(Value))};
}

/// Asks `test` of each value and its index, until it says no.
template <typename Test>
bool holdsForAllValues(const StoredTensor& tensor, Element type, const Test& test) {
    bool holds = true;
    size_t index = 0;
    tensor.bytes.forEachPiece([&](const QByteArray& piece) {
        holds = holds && std::ranges::all_of(floatsOf(piece, type), [&](float value) { return test(value, index++); });
    });
    return holds;
}

/// A tensor whose elements `convert` makes of each value and its index, when they are read.
template <typename Convert>
StoredTensor convertedTensor(const StoredTensor& tensor, Element type, const QString& dtype, const Convert& convert) {
    using Value = std::invoke_result_t<Convert, float, size_t>;
    constexpr qint64 after = sizeof(Value);
    const qint64 before = elementBytes(type);
    const auto read = [source = tensor.bytes, type, before, convert](qint64 offset, qint64 count) {
        const std::vector<float> values = floatsOf(source.read(offset / after * before, count / after * before), type);
        std::vector<Value> converted(values.size());
        for (size_t i = 0; i < values.size(); ++i) {
            converted[i] = convert(values[i], static_cast<size_t>(offset / after) + i);
        }
        return bytesOfValues(converted);
    };
    return {dtype, tensor.shape, {tensor.bytes.size / before * after, read}};
}

StoredTensor inSinglePrecision(const StoredTensor& tensor, Element type) {
    return convertedTensor(tensor, type, "F32", [](float value, size_t) { return value; });
}

template <typename Narrow>
StoredTensor narrowed(const StoredTensor& tensor, Element type, const QString& dtype) {
    const auto fits = [](float value, size_t) { return std::abs(value) <= Narrow::largest || std::isinf(value); };
    return holdsForAllValues(tensor, type, fits)
               ? convertedTensor(tensor, type, dtype, [](float value, size_t) { return Narrow::of(value); })
               : inSinglePrecision(tensor, type);
}

/// The values in a row, given that there are `rows` of them.
size_t rowWidthOf(const StoredTensor& tensor, Element type, size_t rows) {
    if (rows == 0) {
        throw Failure(message("artifact_damaged", "A tensor lies outside its file."));
    }
    return (static_cast<size_t>(tensor.bytes.size / elementBytes(type)) + rows - 1) / rows;
}

/// Symmetric: each row's largest magnitude becomes 127. False, with nothing added, if a value isn't finite.
bool addQuantised(Weights& weights, const QString& name, const StoredTensor& tensor, Element type) {
    const auto scales = std::make_shared<std::vector<float>>(static_cast<size_t>(tensor.shape.front()),
                                                             std::numeric_limits<float>::min());
    const size_t width = rowWidthOf(tensor, type, scales->size());
    const auto widenScale = [&](float value, size_t index) {
        float& scale = (*scales)[index / width];
        scale = std::max(scale, std::abs(value) / 127);
        return std::isfinite(value);
    };
    if (!holdsForAllValues(tensor, type, widenScale)) {
        return false;
    }
    weights[name] = convertedTensor(tensor, type, "I8", [scales, width](float value, size_t index) {
        return static_cast<int8_t>(std::nearbyint(value / (*scales)[index / width]));
    });
    weights[name + scaleSuffix] = {"F32", {tensor.shape.front()}, Content::held(bytesOfValues(*scales))};
    return true;
}

} // namespace

StoredTensor StoredTensor::within(const Content& data, const QJsonValue& entry) {
    const qint64 start = entry["data_offsets"][0].toInteger(-1);
    const qint64 end = entry["data_offsets"][1].toInteger(-1);
    if (start < 0 || end < start || end > data.size) {
        throw Failure(message("artifact_damaged", "A tensor lies outside its file."));
    }
    StoredTensor tensor{entry["dtype"].toString(), {}, data.part(start, end - start)};
    for (const QJsonValue size : entry["shape"].toArray()) {
        tensor.shape.push_back(std::max<qint64>(0, size.toInteger()));
    }
    return tensor;
}

QJsonObject StoredTensor::entryAt(qint64 offset) const {
    QJsonArray sizes;
    std::ranges::for_each(shape, [&](qint64 size) { sizes.append(size); });
    return {{"dtype", dtype}, {"shape", sizes}, {"data_offsets", QJsonArray{offset, offset + bytes.size}}};
}

Weights inPrecision(const Weights& weights, const QString& precision) {
    Weights converted;
    for (const auto& [name, tensor] : weights) {
        const std::optional<Element> type = floatingType(tensor.dtype);
        if (!type || tensor.bytes.size == 0 || (precision == "fp32" && type >= Element::F32)) {
            converted[name] = tensor;
        } else if (precision != "int8" || tensor.shape.size() < 2 || !addQuantised(converted, name, tensor, *type)) {
            converted[name] = precision == "fp16"   ? narrowed<Half>(tensor, *type, "F16")
                              : precision == "bf16" ? narrowed<BrainFloat>(tensor, *type, "BF16")
                                                    : inSinglePrecision(tensor, *type);
        }
    }
    return converted;
}

Weights inFloatingPoint(const Weights& weights) {
    Weights restored = weights;
    for (const auto& [name, tensor] : weights) {
        if (const auto scale = weights.find(name + scaleSuffix); scale != weights.end() && tensor.dtype == "I8") {
            const Content& stored = scale->second.bytes;
            const auto scales =
                std::make_shared<const std::vector<float>>(floatsOf(stored.read(0, stored.size), Element::F32));
            const size_t width = rowWidthOf(tensor, Element::I8, scales->size());
            restored[name] = convertedTensor(tensor, Element::I8, "F32", [scales, width](float level, size_t index) {
                return level * (*scales)[index / width];
            });
            restored.erase(scale->first);
        }
    }
    return restored;
}

} // namespace paceline
