#pragma once

#include "core/base/shape.h"

#include <filesystem>
#include <memory>
#include <span>
#include <string_view>

namespace paceline {

/// A file's contents, and what keeps them in memory.
struct Bytes {
    std::filesystem::path path;
    std::string_view view;
    std::shared_ptr<const void> owner = {};
    bool whole = true; ///< False if only its start was read, which tells shapes but holds no samples.

    static Bytes mapped(const std::filesystem::path& path);
    static Bytes held(std::filesystem::path path, std::string contents);
};

enum class Element : uint8_t { U8, I8, U16, I16, U32, I32, U64, I64, F16, BF16, F32, F64 };

int64_t elementBytes(Element type);

/// Samples of one shape, read where they lie in one or more files.
class Array {
public:
    Array() = default;
    /// Samples follow each other, each in row-major order, until a call below says otherwise.
    Array(Element type, Shape sampleShape, bool bigEndian = false);

    /// Adds the samples that start at `offset`. Throws a Failure if the file ends before they do, or, with `exact`,
    /// goes on after them.
    void add(const Bytes& file, uint64_t offset, int64_t samples, bool exact = false);
    /// For records that hold more than this array. Before add().
    void spaceSamples(int64_t bytes) { sampleStride_ = bytes; }
    /// For one file in which the first dimension varies fastest. Before add().
    void useColumnMajor(int64_t samples);
    /// Makes height x width x channels read as channels x height x width.
    void moveChannelsFirst();
    /// For messages: each sample's line in a text file.
    void setLines(std::vector<int64_t> lines) { lines_ = std::move(lines); }

    [[nodiscard]] Element type() const { return type_; }
    [[nodiscard]] bool isInteger() const { return type_ < Element::F16; }
    [[nodiscard]] int64_t samples() const { return samples_; }
    [[nodiscard]] const Shape& sampleShape() const { return shape_; }
    /// Elements in a sample.
    [[nodiscard]] int64_t width() const { return elementCount(shape_); }
    [[nodiscard]] bool isWhole() const;
    [[nodiscard]] std::string firstFile() const { return pieces_.front().file.path.string(); }
    /// Such as "train.csv: row 7".
    [[nodiscard]] std::string placeOf(int64_t sample) const;

    /// `Value` is float or int64_t; the latter only for integers.
    template <typename Value>
    void read(int64_t sample, Value* out) const;

private:
    struct LayerOp {
        Bytes file;
        uint64_t offset = 0;
        int64_t firstSample = 0;
    };

    [[nodiscard]] const LayerOp& pieceOf(int64_t sample) const;
    template <typename Stored, typename Value>
    void decode(const char* sample, Value* out) const;

    Element type_ = Element::U8;
    Shape shape_;
    bool bigEndian_ = false;
    int64_t samples_ = 0;
    int64_t sampleStride_ = 0;
    Shape strides_; ///< In bytes, for each dimension of a sample. Empty if they are row-major.
    std::vector<LayerOp> pieces_;
    std::vector<int64_t> lines_;
};

struct Samples {
    Array inputs;
    Array labels;
};

/// `rows` holds whole rows with as many columns as there are `means`.
void standardize(std::span<float> rows, const std::vector<float>& means, const std::vector<float>& deviations);

} // namespace paceline
