#pragma once

// The samples of a data set, read straight from the bytes of its files.

#include "core/base/shape.h"

#include <filesystem>
#include <memory>
#include <span>
#include <string_view>

namespace paceline {

/// A file's contents, together with the mapping or buffer that keeps them in memory.
struct Bytes {
    std::filesystem::path path = {};
    std::string_view view = {};
    std::shared_ptr<const void> owner = {};
    bool whole = true; ///< False if only the file's start was read, which gives the shapes but no samples.

    /// Memory-maps the file. Throws a Failure.
    static Bytes mapped(const std::filesystem::path& path);
    /// Takes over `contents`. `path` only names them in messages.
    static Bytes held(std::filesystem::path path, std::string contents);
};

/// The type in which a file stores its values. The integer types come first.
enum class Element : uint8_t { U8, I8, U16, I16, U32, I32, U64, I64, F16, BF16, F32, F64 };

int64_t elementBytes(Element type);

/// Whether a file may go on after its last sample.
enum class TrailingBytes : uint8_t { Allow, Refuse };

/// Samples of one shape, in one or more files. It is a strided view of the files' bytes: nothing is copied or converted
/// until read() asks for a sample.
class Array {
public:
    Array() = default;
    /// By default the samples follow each other without gaps, each in row-major order.
    Array(Element type, Shape sampleShape, bool bigEndian = false);

    /// Adds the samples that start at `offset` in a file. Throws a Failure if the file's size doesn't fit them.
    void addSamples(const Bytes& file, uint64_t offset, int64_t count, TrailingBytes trailing = TrailingBytes::Allow);
    /// This is for files whose records hold more than this array. Call it before addSamples().
    void setSampleStride(int64_t bytes) { sampleStride_ = bytes; }
    /// This is for a single file in Fortran order, where the sample index varies fastest. Call it before addSamples().
    void useColumnMajor(int64_t sampleCount);
    /// Makes samples that are stored as height x width x channels read as channels x height x width.
    void moveChannelsFirst();
    /// Gives each sample's line in a text file, for describeSample().
    void setLines(std::vector<int64_t> lines) { lines_ = std::move(lines); }

    [[nodiscard]] Element type() const { return type_; }
    [[nodiscard]] bool isInteger() const { return type_ < Element::F16; }
    [[nodiscard]] int64_t samples() const { return samples_; }
    [[nodiscard]] const Shape& sampleShape() const { return shape_; }
    /// The number of elements in a sample.
    [[nodiscard]] int64_t width() const { return elementCount(shape_); }
    /// False if only the start of a file was read. Then read() must not be called.
    [[nodiscard]] bool isWhole() const;
    [[nodiscard]] std::string firstFile() const { return segments_.front().file.path.string(); }
    /// Says where a sample is, for a message: "train.csv: row 7".
    [[nodiscard]] std::string describeSample(int64_t sample) const;

    /// Writes width() values to `out`. `Value` is float, or int64_t if isInteger().
    template <typename Value>
    void read(int64_t sample, Value* out) const;

private:
    /// The samples that one file contributes.
    struct Segment {
        Bytes file;
        uint64_t offset = 0;
        int64_t firstSample = 0;
    };

    [[nodiscard]] const Segment& findSegment(int64_t sample) const;
    template <typename StoredType, typename Value>
    void decode(const char* sample, Value* out) const;

    Element type_ = Element::U8;
    Shape shape_;
    bool bigEndian_ = false;
    int64_t samples_ = 0;
    int64_t sampleStride_ = 0; ///< In bytes.
    Shape strides_;            ///< In bytes, for each dimension of a sample. Empty if samples are row-major.
    std::vector<Segment> segments_;
    std::vector<int64_t> lines_;
};

/// One split of a data set.
struct Samples {
    Array inputs;
    Array labels;
};

/// Computes (x - mean) / deviation in place. `rows` holds whole rows, with one column for each of the `means`.
void standardize(std::span<float> rows, const std::vector<float>& means, const std::vector<float>& deviations);

} // namespace paceline
